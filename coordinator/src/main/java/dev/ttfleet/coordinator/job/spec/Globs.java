package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.text.PathGlob;
import dev.ttfleet.common.yaml.Value;
import java.util.List;

/** Reads patterns for files in the tree. */
public final class Globs {
    private static final int MOST = 100;

    private Globs() {}

    public static String one(Value value) {
        String glob = value.pathInTree();
        if (glob.isEmpty()) {
            throw value.refuse("must name files, such as out/*.cpp");
        }
        try {
            PathGlob.compile(glob);
        } catch (IllegalArgumentException e) {
            throw value.refuse("is not a pattern for files: " + e.getMessage());
        }
        return glob;
    }

    /** The patterns under a key; none if it is absent. */
    public static List<String> under(Value section, String key) {
        List<Value> items = section.optional(key).map(Value::list).orElse(List.of());
        if (items.size() > MOST) {
            throw section.required(key).refuse("has more than the limit of " + MOST + " patterns");
        }
        return items.stream().map(Globs::one).toList();
    }
}
