package dev.ttfleet.common.text;

import java.util.regex.Pattern;

/** The terminal escape sequences that programs print. */
public final class Ansi {
    private static final Pattern ESCAPE = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");

    private Ansi() {}

    /** Removes colours, cursor movements and erasures. */
    public static String strip(String text) {
        return text.indexOf('\033') < 0 ? text : ESCAPE.matcher(text).replaceAll("");
    }
}
