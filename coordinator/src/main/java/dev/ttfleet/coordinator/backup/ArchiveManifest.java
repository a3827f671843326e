package dev.ttfleet.coordinator.backup;

import java.time.Instant;

/**
 * An archive's first entry. A stored format: fields are only added.
 *
 * @param format rises only when an older release would restore the archive wrongly
 * @param release the one that wrote it
 * @param logs whether it holds the logs and artefacts
 */
public record ArchiveManifest(int format, Instant created, String release, boolean logs) {
    static final String NAME = "ttfleet-backup.json";
    static final int FORMAT = 1;
}
