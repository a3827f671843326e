package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.work.PortablePlugins;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The pytest plugin that the agent carries. */
public final class PytestPlugin {
    public static final String MODULE = "ttfleet_pytest";

    private PytestPlugin() {}

    /** Writes it into a folder, for {@code PYTHONPATH}. */
    public static void install(Path folder) throws IOException {
        for (String module : List.of(MODULE, "ttfleet_steps", "ttfleet_list", "ttfleet_l1")) {
            AtomicFile.write(folder.resolve(module + ".py"), Resource.bytes(PytestPlugin.class, module + ".py"));
        }
        for (Map.Entry<String, String> file : PortablePlugins.files().entrySet()) {
            AtomicFile.write(folder.resolve(file.getKey()), file.getValue().getBytes(StandardCharsets.UTF_8));
        }
    }
}
