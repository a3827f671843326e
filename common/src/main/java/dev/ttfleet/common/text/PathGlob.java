package dev.ttfleet.common.text;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A pattern for relative paths. {@code *} and {@code ?} stay within one name, {@code [a-c]} is one of some characters,
 * and a name that is {@code **} stands for any number of folders, or at the end for all below. Unlike the JDK's, it
 * never takes longer than the pattern's length times the path's.
 */
public final class PathGlob {
    private static final int LONGEST = 500;
    private static final Pattern PART = Pattern.compile("\\[[!^]?[^\\]]+]|.", Pattern.DOTALL);

    private final List<String> names;
    private final List<List<String>> parts;

    private PathGlob(List<String> names) {
        this.names = names;
        this.parts = names.stream()
                .map(name -> PART.matcher(name).results().map(it -> it.group()).toList())
                .toList();
    }

    /** Throws {@link IllegalArgumentException} with the cause. */
    public static PathGlob compile(String glob) {
        if (glob.length() > LONGEST) {
            throw new IllegalArgumentException("it is longer than the limit of " + LONGEST + " characters");
        }
        if (Pattern.compile("\\{[^{},]*,[^{}]*}").matcher(glob).find()) {
            throw new IllegalArgumentException("braces are not expanded; list each pattern");
        }
        return new PathGlob(List.of((glob.equals("**") || glob.endsWith("/**") ? glob + "/*" : glob).split("/", -1)));
    }

    /** The folder under which all matches lie; empty for the root. */
    public String folder() {
        return names.stream()
                .limit(names.size() - 1L)
                .takeWhile(name -> name.chars().noneMatch(c -> "*?[".indexOf(c) >= 0))
                .collect(Collectors.joining("/"));
    }

    /** The most names that a match can have. */
    public int depth() {
        return names.contains("**") ? Integer.MAX_VALUE : names.size();
    }

    public boolean matches(String path) {
        String[] found = path.split("/", -1);
        return covers(
                names.size(),
                found.length,
                at -> names.get(at).equals("**"),
                (at, name) -> matchesName(parts.get(at), found[name]));
    }

    private static boolean matchesName(List<String> pattern, String name) {
        int[] letters = name.codePoints().toArray();
        return covers(
                pattern.size(),
                letters.length,
                at -> pattern.get(at).equals("*"),
                (at, letter) -> matchesLetter(pattern.get(at), letters[letter]));
    }

    private static boolean matchesLetter(String part, int letter) {
        if (!part.startsWith("[") || part.length() == 1) {
            return part.equals("?") || part.codePointAt(0) == letter;
        }
        boolean negated = part.length() > 3 && (part.charAt(1) == '!' || part.charAt(1) == '^');
        int[] set =
                part.substring(negated ? 2 : 1, part.length() - 1).codePoints().toArray();
        for (int i = 0; i < set.length; ) {
            boolean range = i + 2 < set.length && set[i + 1] == '-';
            if (set[i] <= letter && letter <= set[range ? i + 2 : i]) {
                return !negated;
            }
            i += range ? 3 : 1;
        }
        return negated;
    }

    private interface Fit {
        boolean test(int patternIndex, int itemIndex);
    }

    /** Whether a pattern, in which a star takes any number of items, takes exactly these items. */
    private static boolean covers(int patternSize, int items, Predicate<Integer> isStar, Fit fits) {
        int at = 0;
        int star = -1;
        int resume = 0;
        for (int item = 0; item < items; ) {
            if (at < patternSize && isStar.test(at)) {
                star = at++;
                resume = item;
            } else if (at < patternSize && fits.test(at, item)) {
                at++;
                item++;
            } else if (star >= 0) {
                at = star + 1;
                item = ++resume;
            } else {
                return false;
            }
        }
        return IntStream.range(at, patternSize).allMatch(isStar::test);
    }
}
