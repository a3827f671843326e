package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.yaml.Value;
import java.util.List;
import java.util.Optional;

/** Reads {@code bisect.each} and {@code bisect.tests}, which give each test its own answer. */
final class TestsReader {
    private enum Each {
        TEST
    }

    private TestsReader() {}

    static boolean eachTest(Value section) {
        section.optional("each").ifPresent(value -> value.choice(Each.class));
        Optional<Value> asked = section.optional("each").or(() -> section.optional("tests"));
        if (asked.isPresent()
                && (section.optional("metric").isPresent()
                        || section.optional("outputs").isPresent()
                        || RulesReader.findsFix(section))) {
            throw asked.get()
                    .refuse(
                            "finds what broke each test, so it cannot go with metric, outputs or find: fix; bisect one test at a time for those");
        }
        return asked.isPresent();
    }

    static List<String> names(Value section) {
        List<String> names = section.optional("tests").map(Value::list).orElse(List.of()).stream()
                .map(Value::text)
                .distinct()
                .toList();
        if (names.isEmpty() && section.optional("tests").isPresent()) {
            throw section.required("tests")
                    .refuse("is empty; name the tests that failed, or leave it out and set each: test");
        }
        return names;
    }
}
