package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.JobStatus;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A job's id, such as {@code 12-k3fq}: its number, and a few random letters so that an agent's old results never match
 * a job of a new or restored database.
 */
public record JobId(long number, String text) {
    private static final String LETTERS = "abcdefghjkmnpqrstuvwxyz23456789";
    private static final Pattern FORM = Pattern.compile("([0-9]{1,18})(-[a-z0-9]+)?");

    public static JobId draw(long number, Random random) {
        var text = new StringBuilder().append(number).append('-');
        random.ints(4, 0, LETTERS.length()).forEach(i -> text.append(LETTERS.charAt(i)));
        return new JobId(number, text.toString());
    }

    public static JobId of(JobStatus job) {
        return parse(job.id()).orElseThrow();
    }

    /** Reads an id, or a number alone. */
    public static Optional<JobId> parse(String text) {
        Matcher matcher = FORM.matcher(text);
        return matcher.matches() ? Optional.of(new JobId(Long.parseLong(matcher.group(1)), text)) : Optional.empty();
    }

    /** Whether this, as a user typed it, means the job with the given id. */
    public boolean names(String id) {
        return id.equals(text) || id.startsWith(text + "-");
    }

    @Override
    public String toString() {
        return text;
    }
}
