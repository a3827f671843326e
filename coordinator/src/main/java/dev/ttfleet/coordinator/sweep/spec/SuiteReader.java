package dev.ttfleet.coordinator.sweep.spec;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.model.Suite;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** Reads {@code sweep.each}, and the keys that go with it. */
final class SuiteReader {
    static final List<String> KEYS = List.of("each", "changed_since", "changed_files", "known");

    private static final List<String> FOR_ONE_TEST =
            List.of("actors", "escalate", "max_pairs", "cores", "refs", "fast_dispatch_control", "max_hangs");

    private enum Each {
        TEST
    }

    private SuiteReader() {}

    static void check(Value section) {
        boolean suite =
                section.optional("each").map(it -> it.choice(Each.class)).isPresent();
        for (String key : suite ? FOR_ONE_TEST : KEYS) {
            if (section.optional(key).isPresent()) {
                throw section.required(key)
                        .refuse(
                                suite
                                        ? "is for a sweep of one test; remove it, or each: test"
                                        : "applies only to a suite; add each: test, or --each test");
            }
        }
        if (suite
                && section.optional("hooks")
                        .filter(it -> it.text().strip().equalsIgnoreCase("manual"))
                        .isPresent()) {
            throw section.required("hooks").refuse("must be auto in a suite, where each test has its own kernels");
        }
    }

    static Optional<Suite> read(Value section, Source source, Sources sources) {
        section.optional("changed_files").ifPresent(it -> section.required("changed_since"));
        return section.optional("each")
                .map(each -> new Suite(
                        section.optional("changed_since")
                                .map(it -> new Suite.Changes(
                                        it.text(), new TreeSet<>(changes(section, it, source, sources))))
                                .orElse(null),
                        section.optional("known")
                                .map(it -> known(it, source, sources))
                                .orElse(List.of())));
    }

    private static List<String> changes(Value section, Value ref, Source source, Sources sources) {
        Optional<Value> listed = section.optional("changed_files");
        if (listed.isPresent()) {
            return listed.get().list().stream().map(Value::pathInTree).toList();
        }
        Checkout checkout = source.checkout();
        if (checkout == null) {
            throw ref.refuse(
                    "needs source.repo; for a tree on the hosts, list sweep.changed_files too, as ttfleet sweep --changed-since does");
        }
        try {
            return sources.changes(
                    checkout,
                    sources
                            .mergeBases(
                                    checkout,
                                    sources.freeze(checkout, ref.text()).commit())
                            .stream()
                            .findFirst()
                            .orElseThrow(() -> ref.refuse("has no history in common with the source")));
        } catch (SourceException e) {
            throw ref.refuse("cannot be used: " + e.getMessage());
        }
    }

    private static List<String> known(Value file, Source source, Sources sources) {
        String path = file.pathInTree();
        byte[] content = sources.read(source, path)
                .orElseThrow(() -> file.refuse(
                        "is " + path + ", and the source has no such file; give its path from the tree's root"));
        return Yaml.text(content, path)
                .lines()
                .map(line -> line.replaceFirst("(^|\\s)#.*", "").strip())
                .filter(it -> !it.isEmpty())
                .toList();
    }
}
