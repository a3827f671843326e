package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.text.Nouns;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whether the data folder is a good place for builds, results and temporary files. Writes nothing there. */
final class DiskChecks {
    private static final Diagnosis.Subject DISK = new Diagnosis.Subject("disk");

    /** A socket's path has 107 bytes at most, and Python's multiprocessing adds 32 to {@code TMPDIR}. */
    private static final int LONGEST_TMPDIR = 75;

    private final AgentConfig.Disk limits;
    private final List<Card> cards;

    DiskChecks(AgentConfig.Disk limits, List<Card> cards) {
        this.limits = limits;
        this.cards = cards;
    }

    List<Diagnosis> run(@Nullable Path data) {
        if (data == null) {
            return List.of(DISK.skipped("no --data was given"));
        }
        try {
            Path nearest = nearest(data);
            Path real = nearest.toRealPath().resolve(nearest.relativize(data));
            return judge(
                    real,
                    nearest.toFile().getUsableSpace(),
                    Files.getFileStore(nearest).type());
        } catch (IOException e) {
            return List.of(
                    DISK.unknown("cannot look at " + data + ": " + e.getMessage(), "run this as the agent's user"));
        }
    }

    List<Diagnosis> judge(Path data, long free, String fileSystem) {
        String text = size(free) + " free for " + data + " (" + fileSystem + ")";
        var troubles = new ArrayList<Diagnosis>();
        if (free < limits.minFree()) {
            troubles.add(DISK.fault(
                    text + "; an agent takes no work below " + size(limits.minFree()),
                    "make room, move --data, or lower min_free_disk"));
        }
        if (fileSystem.matches("tmpfs|ramfs")) {
            troubles.add(DISK.warning(
                    data + " is in memory, so a reset that takes the host down loses results and quarantines",
                    "put --data on a disk"));
        } else if (fileSystem.matches("nfs4?|cifs|smb3")) {
            troubles.add(DISK.warning(
                    data + " is on " + fileSystem + ", which slows builds and each unit's start",
                    "put --data on a local disk"));
        }
        int excess = cards.stream()
                .mapToInt(card ->
                        data.resolve("work/tmp").resolve(card.id()).toString().getBytes(StandardCharsets.UTF_8).length
                                - LONGEST_TMPDIR)
                .max()
                .orElse(0);
        if (excess > 0) {
            troubles.add(DISK.warning(
                    "a test's TMPDIR, under " + data + ", is too long to hold the sockets of Python's multiprocessing",
                    "choose a --data whose real path is at least " + Nouns.count(excess, "byte") + " shorter"));
        }
        return DISK.okUnless(troubles, text);
    }

    /** An absolute path itself, or else the nearest folder above it that exists. */
    static Path nearest(Path path) {
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path : nearest(parent);
    }

    static String size(long bytes) {
        return bytes < 1 << 30
                ? (bytes >> 20) + " MiB"
                : String.format(Locale.ROOT, "%.1f GiB", bytes / (double) (1 << 30));
    }
}
