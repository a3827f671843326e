package dev.ttfleet.coordinator.job;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An attempt's id, {@code JOB.NUMBER}. */
public record AttemptId(JobId job, long number) {
    private static final Pattern FORM = Pattern.compile("([^.]+)\\.([0-9]{1,18})");

    public static Optional<AttemptId> parse(String text) {
        Matcher matcher = FORM.matcher(text);
        return matcher.matches()
                ? JobId.parse(matcher.group(1)).map(job -> new AttemptId(job, Long.parseLong(matcher.group(2))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return job + "." + number;
    }
}
