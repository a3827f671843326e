package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an attempt's log that one run wrote, up to the agent's line about it.
 *
 * @param run such as "run 3" or "warm-up 1"; null for what follows the last run, or for a log that has none
 */
record LogPart(
        String attempt, @Nullable String run, @Nullable String verdict, long from, long to) {
    static final int MOST = 10_000;
    private static final Pattern END_OF_RUN = Pattern.compile("\\S+ \\[ttfleet] ((?:run|warm-up) \\d+): ([a-z]+)");

    static List<LogPart> of(String attempt, Path log, int limit) throws IOException {
        var parts = new ArrayList<LogPart>();
        long from = 0;
        long at = 0;
        // In this encoding a character is a byte.
        try (BufferedReader lines = Files.newBufferedReader(log, StandardCharsets.ISO_8859_1)) {
            for (String line = lines.readLine(); line != null && parts.size() < limit; line = lines.readLine()) {
                at += line.length() + 1;
                Matcher end = END_OF_RUN.matcher(line);
                if (end.lookingAt()) {
                    parts.add(new LogPart(attempt, end.group(1), end.group(2), from, at));
                    from = at;
                }
            }
        } catch (NoSuchFileException e) {
            return List.of();
        }
        if (at > from) {
            parts.add(new LogPart(attempt, null, null, from, at));
        }
        return parts;
    }

    @JsonProperty
    boolean failed() {
        return verdict != null && !verdict.equals("pass") && !verdict.equals("skip");
    }
}
