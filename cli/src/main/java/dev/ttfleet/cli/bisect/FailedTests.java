package dev.ttfleet.cli.bisect;

import dev.ttfleet.agent.verdict.JunitXml;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the names of the tests that failed from JUnit files. */
final class FailedTests {
    private FailedTests() {}

    /** A folder stands for the XML files below it. There is at least one name if any place is given. */
    static Set<String> in(List<Path> places, Consumer<String> notes) throws IOException {
        var names = new TreeSet<String>();
        for (Path place : places) {
            if (!Files.exists(place)) {
                throw new BadInputException("--failed-in " + place + " does not exist");
            }
            List<Path> files;
            try (Stream<Path> below = Files.walk(place.toRealPath())) {
                files = Files.isDirectory(place)
                        ? below.filter(it -> Files.isRegularFile(it)
                                        && it.toString()
                                                .toLowerCase(Locale.ROOT)
                                                .endsWith(".xml"))
                                .toList()
                        : List.of(place);
            }
            for (Path file : files) {
                boolean whole = JunitXml.read(file, (name, verdict) -> {
                    if (verdict == Verdict.ERROR) {
                        names.add(name);
                    }
                });
                if (!whole && Files.isDirectory(place)) {
                    notes.accept(
                            file + " is not JUnit XML, or is cut short; only the failures that it shows are taken.");
                } else if (!whole) {
                    throw new BadInputException("--failed-in: " + file + " is not JUnit XML, or is cut short");
                }
            }
        }
        if (names.isEmpty() && !places.isEmpty()) {
            throw new BadInputException("--failed-in: no test failed in "
                    + places.stream().map(Path::toString).collect(Collectors.joining(", ")));
        }
        return names;
    }
}
