package dev.ttfleet.coordinator.upkeep;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.engine.Watcher;
import dev.ttfleet.coordinator.store.NoticeTable;
import dev.ttfleet.coordinator.webhook.WebhookBody;
import java.time.Instant;

/** Stores a notice for the webhook in the transaction of its event, so that none is lost and none tells of what did not happen. */
public record Notices(NoticeTable table) implements Watcher {
    @Override
    public void jobEnded(JobStatus job) {
        add(WebhookBody.jobEnded(job, Instant.now()));
    }

    @Override
    public void quarantined(BoardView board) {
        add(WebhookBody.quarantined(board, Instant.now()));
    }

    private void add(WebhookBody notice) {
        table.add(notice.time(), Json.text(notice));
    }
}
