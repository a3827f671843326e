package dev.ttfleet.common.link;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names a log by its path under a log folder, on the agent and on the coordinator alike. A log only grows. Each of its
 * lines is a UTC time such as {@code 2026-01-31T09:30:00.123Z}, a space, and the bare text.
 */
public record LogId(String path) {
    private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,150}";
    private static final Pattern VALID = Pattern.compile("(jobs|boards)/" + NAME + "/" + NAME + "\\.log");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'").withZone(ZoneOffset.UTC);

    public LogId {
        if (!VALID.matcher(path).matches()) {
            throw new IllegalArgumentException("not the name of a log: " + path);
        }
    }

    /** The log of a build or a test. */
    public static LogId ofAttempt(String attempt) {
        return new LogId("jobs/" + attempt.replace('.', '/') + ".log");
    }

    /** The log of one recovery (triage, reset, health check), named for the attempt that called for it, if any. */
    public static LogId ofRecovery(String board, Instant began, @Nullable String attempt) {
        return new LogId(
                folderOfBoard(board) + "/" + STAMP.format(began) + (attempt == null ? "" : "_" + attempt) + ".log");
    }

    public static String folderOfBoard(String board) {
        return "boards/" + board.replace('/', '-');
    }
}
