package dev.ttfleet.coordinator.bisect.pins;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** The parts of an uplift's own changes that may mend a build, likeliest first. */
final class RepairCandidates {
    private static final Pattern NOT_COMPILED = Pattern.compile("(?i)(^|/)(tests?|docs?|\\.github)/|\\.(md|rst)$");

    private RepairCandidates() {}

    /** {@code errors} holds the error lines of all of the commit's builds so far. */
    static List<List<Change>> of(Uplift.Inside inside, String commit, String errors) {
        var guesses = new ArrayList<List<Change>>();
        Change whole = inside.whole();
        List<Uplift.Part> parts = inside.parts();
        int position = inside.indexOf(commit);
        guesses.add(parts.stream()
                .filter(part -> part.after() != null && inside.indexOf(part.after()) <= position)
                .map(Uplift.Part::change)
                .toList());
        List<String> named =
                whole.paths().stream().filter(path -> names(errors, path)).toList();
        guesses.add(parts.stream()
                .map(Uplift.Part::change)
                .filter(part -> !Collections.disjoint(part.paths(), named))
                .toList());
        if (!named.isEmpty()) {
            guesses.add(List.of(whole.only(named)));
        }
        if (!whole.paths().isEmpty()
                && !inside.reference().equals(inside.uplift().base())) {
            guesses.add(List.of(whole));
        }
        for (int count = 1; count <= parts.size(); count++) {
            guesses.add(parts.stream().limit(count).map(Uplift.Part::change).toList());
        }
        whole.paths().stream()
                .sorted(Comparator.comparing(path -> NOT_COMPILED.matcher(path).find()))
                .forEach(path -> guesses.add(List.of(whole.only(List.of(path)))));
        return guesses.stream().filter(guess -> !guess.isEmpty()).distinct().toList();
    }

    private static boolean names(String errors, String path) {
        return Pattern.compile(
                        "(?<![\\w.-])" + Pattern.quote(path.substring(path.lastIndexOf('/') + 1)) + "(?![\\w.-])")
                .matcher(errors)
                .find();
    }
}
