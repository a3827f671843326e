package dev.ttfleet.common.work;

import dev.ttfleet.common.text.Resource;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The pytest plugins behind {@link Trial#reseed} and {@link Trial#tests}, which agents and exported reproducers both carry. */
public final class PortablePlugins {
    private PortablePlugins() {}

    /** Each one's text by its file's name. */
    public static SortedMap<String, String> files() {
        var files = new TreeMap<String, String>();
        for (String name : List.of("ttfleet_seeds.py", "ttfleet_outputs.py", "ttfleet_select.py")) {
            files.put(name, Resource.text(PortablePlugins.class, name));
        }
        return files;
    }
}
