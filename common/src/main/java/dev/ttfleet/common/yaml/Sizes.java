package dev.ttfleet.common.yaml;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people type them: {@code 500M}, {@code 1.5 GiB}, or a bare number of bytes. Units are powers of 1024. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,6})?)\\s*(?:([KMGT])(?:I?B)?|B)?");

    private Sizes() {}

    /** Empty if the text is no size. */
    public static Optional<Long> parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            return Optional.empty();
        }
        int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
        return Optional.of((long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power)));
    }
}
