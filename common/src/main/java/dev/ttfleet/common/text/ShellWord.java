package dev.ttfleet.common.text;

/** Quotes text for commands that are printed or written for a shell. */
public final class ShellWord {
    private ShellWord() {}

    /** A word as it must be typed, also as the first of a command, where {@code A=1} and {@code %1} mean other things. */
    public static String of(Object word) {
        String text = word.toString();
        return text.matches("(?!%|\\w*\\+?=)[\\w@%+=:,./-]+") ? text : quoted(text);
    }

    /** In single quotes, whether or not it needs them. */
    public static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
