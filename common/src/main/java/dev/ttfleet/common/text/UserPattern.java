package dev.ttfleet.common.text;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A regular expression that a user wrote: Java's syntax, plus {@code \K} as in {@code grep -P}. A search that takes too
 * many steps is given up, so that no pattern can stall the process that runs it.
 */
public final class UserPattern {
    /** The most characters that one search may read, counting each time it goes back over one: about a second. */
    public static final long MAX_STEPS = 100_000_000;

    private static final String KEEP = "ttfleetKeep";

    private final String source;
    private final Pattern pattern;
    private final boolean keeps;

    private UserPattern(String source, Pattern pattern, boolean keeps) {
        this.source = source;
        this.pattern = pattern;
        this.keeps = keeps;
    }

    /** Throws {@link PatternSyntaxException}. */
    public static UserPattern compile(String source) {
        var java = new StringBuilder();
        boolean keeps = false;
        for (int i = 0; i < source.length(); i++) {
            if (source.startsWith("\\Q", i)) {
                int end = source.indexOf("\\E", i);
                end = end < 0 ? source.length() : end + 2;
                java.append(source, i, end);
                i = end - 1;
            } else if (source.startsWith("\\K", i)) {
                if (keeps) {
                    throw new PatternSyntaxException("\\K may stand only once", source, i);
                }
                keeps = true;
                java.append("(?<" + KEEP + ">)");
                i++;
            } else if (source.charAt(i) == '\\' && i + 1 < source.length()) {
                java.append(source, i, i + 2);
                i++;
            } else {
                java.append(source.charAt(i));
            }
        }
        return new UserPattern(source, Pattern.compile(java.toString()), keeps);
    }

    /** Whether it matches anywhere in the text. Throws {@link TooSlowException}. */
    public boolean foundIn(String text) {
        return find(pattern.matcher(new Metered(text)));
    }

    /** Of its last match: what follows {@code \K}, or its first group, or all of it. Throws {@link TooSlowException}. */
    public Optional<String> lastValueIn(String text) {
        return lastPlaceIn(text).map(place -> text.substring(place.start(), place.end()));
    }

    /** Where a value stands in a text. */
    public record Place(int start, int end) {}

    /** Where {@link #lastValueIn} finds its value. */
    public Optional<Place> lastPlaceIn(String text) {
        Matcher matcher = pattern.matcher(new Metered(text));
        Place value = null;
        while (find(matcher)) {
            if (keeps && matcher.start(KEEP) >= 0) {
                value = new Place(matcher.start(KEEP), matcher.end());
            } else {
                int group = matcher.groupCount() > 0 && matcher.group(1) != null ? 1 : 0;
                value = new Place(matcher.start(group), matcher.end(group));
            }
        }
        return Optional.ofNullable(value);
    }

    private boolean find(Matcher matcher) {
        try {
            return matcher.find();
        } catch (StackOverflowError e) {
            throw new TooSlowException(source);
        }
    }

    @Override
    public String toString() {
        return source;
    }

    /** A search was given up. */
    public static final class TooSlowException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooSlowException(String pattern) {
            super("the pattern " + pattern + " takes too long on one line; remove its nested repetition");
        }
    }

    private final class Metered implements CharSequence {
        private final String text;
        private long steps;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MAX_STEPS) {
                throw new TooSlowException(source);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
