package dev.ttfleet.agent.log;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The values that no log or patch may hold. Any thread may call. */
public final class Secrets {
    /** A shorter value, such as the 1 of a flag, is no secret, and hiding it would make a log unreadable. */
    private static final int SHORTEST = 6;

    private volatile List<String> longestFirst = List.of();

    /** Logs are written by the line, so each line of a value is hidden by itself. */
    public synchronized void add(String value) {
        longestFirst = Stream.concat(longestFirst.stream(), value.lines().map(String::strip))
                .filter(it -> it.length() >= SHORTEST)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public boolean foundIn(String text) {
        return longestFirst.stream().anyMatch(text::contains);
    }

    String hiddenIn(String text) {
        String hidden = text;
        for (String secret : longestFirst) {
            hidden = hidden.replace(secret, "[redacted]");
        }
        return hidden;
    }
}
