package dev.ttfleet.common.text;

import java.util.regex.Pattern;

/** Keeps the passwords and tokens in URLs out of what is shown and stored. */
public final class Credentials {
    /** Over HTTP a lone user name is often a token. Elsewhere, as in {@code ssh://git@host}, it is part of the address. */
    private static final Pattern IN_HTTP = Pattern.compile("(?i)((?:http|ftp)s?:(?:\\\\?/){2})[^/\\s\"?#]*@");

    private static final Pattern PASSWORD = Pattern.compile("(://[^/\\s\":@]*+):[^/\\s\"]*@");

    private Credentials() {}

    /** The text with the credentials taken out of every URL in it. */
    public static String strip(String text) {
        return PASSWORD.matcher(IN_HTTP.matcher(text).replaceAll("$1")).replaceAll("$1@");
    }
}
