package dev.ttfleet.coordinator.webhook;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The body of a webhook's request.
 *
 * @param id the same in each try, so that a receiver can drop a repeat
 * @param text one line for a chat
 */
public record WebhookBody(
        String id,
        String event,
        Instant time,
        String text,
        @Nullable JobStatus job,
        @Nullable BoardView board) {
    public static WebhookBody jobEnded(JobStatus job, Instant now) {
        String text = "Job %s (%s) of %s %s: %s"
                .formatted(job.id(), job.name(), job.user(), Json.word(job.state()), job.message());
        return new WebhookBody(UUID.randomUUID().toString(), "job-ended", now, plain(text), job, null);
    }

    public static WebhookBody quarantined(BoardView board, Instant now) {
        String text = "Board %s on %s is quarantined: %s".formatted(board.id(), board.host(), board.reason());
        return new WebhookBody(UUID.randomUUID().toString(), "board-quarantined", now, plain(text), null, board);
    }

    /** Chats read angle brackets as links and mentions, and a job's name is anybody's text. */
    private static String plain(String text) {
        return text.replaceAll("\\s+", " ")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
