package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an attempt's log from a run's start to the agent's line about it. Pytest reports on the runs of one process
 * only after the last, so their parts overlap.
 *
 * @param run such as "run 3" or "warm-up 1"; null for what follows the last run, or for a log that has none
 */
record LogPart(
        String attempt, @Nullable String run, @Nullable String verdict, long from, long to) {
    static final int MOST = 10_000;
    private static final Pattern END_OF_RUN = Pattern.compile("\\S+ \\[ttfleet] ((?:run|warm-up) \\d+): ([a-z]+)");

    private static final Pattern PYTEST_BEGINS = Pattern.compile("\\S+ \\[ttfleet] pytest begins its run (\\d+)");

    static List<LogPart> of(String attempt, Path log, int limit) throws IOException {
        var parts = new ArrayList<LogPart>();
        var starts = new ArrayDeque<Long>();
        long from = 0;
        long at = 0;
        // In this encoding a character is a byte.
        try (BufferedReader lines = Files.newBufferedReader(log, StandardCharsets.ISO_8859_1)) {
            for (String line = lines.readLine(); line != null && parts.size() < limit; line = lines.readLine()) {
                Matcher begins = PYTEST_BEGINS.matcher(line);
                Matcher end = END_OF_RUN.matcher(line);
                boolean first = begins.matches() && begins.group(1).equals("1");
                if (first) {
                    starts.clear();
                }
                if (begins.matches()) {
                    starts.add(first ? from : at);
                }

                at += line.length() + 1;
                if (end.lookingAt()) {
                    parts.add(new LogPart(
                            attempt, end.group(1), end.group(2), Objects.requireNonNullElse(starts.poll(), from), at));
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
