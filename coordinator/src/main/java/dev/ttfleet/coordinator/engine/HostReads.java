package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads files of trees that only the hosts have, asking one host after another until one can say. */
final class HostReads {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Fleet fleet;
    private final Random random;
    private final Map<String, Pending> pending = new LinkedHashMap<>();
    /** One tree is read from one host where that can be, as the hosts' copies may differ. */
    private final Map<String, String> readFrom = new HashMap<>();

    private static final class Pending {
        private final FileRead read;
        private final CompletableFuture<Optional<byte[]>> answer;
        private final Instant deadline;
        private final Map<String, String> errors = new TreeMap<>();
        private @Nullable Host asked;

        Pending(FileRead read, CompletableFuture<Optional<byte[]>> answer, Instant deadline) {
            this.read = read;
            this.answer = answer;
            this.deadline = deadline;
        }
    }

    HostReads(Fleet fleet, Random random) {
        this.fleet = fleet;
        this.random = random;
    }

    void ask(String root, String path, CompletableFuture<Optional<byte[]>> answer, Instant now) {
        var read = new FileRead(Long.toHexString(random.nextLong()), root, path);
        pending.put(read.id(), new Pending(read, answer, now.plus(PATIENCE)));
    }

    void answered(Host host, FileRead.Answer answer) {
        Pending read = pending.get(answer.id());
        if (read == null || !host.equals(read.asked)) {
            return;
        }
        if (answer.error() != null) {
            read.errors.put(host.name(), answer.error());
            read.asked = null;
            return;
        }
        readFrom.put(read.read.root(), host.name());
        read.answer.complete(Optional.ofNullable(answer.base64()).map(Base64.getDecoder()::decode));
        pending.remove(answer.id());
    }

    List<FileRead> readsFor(Host host) {
        return pending.values().stream()
                .filter(read -> host.equals(read.asked))
                .map(read -> read.read)
                .toList();
    }

    /** Finds a host for each read that has none, and gives up on those that no host can serve. */
    void route(Instant now) {
        pending.values().removeIf(read -> !route(read, now));
    }

    void abandon(RuntimeException cause) {
        pending.values().forEach(read -> read.answer.completeExceptionally(cause));
    }

    private boolean route(Pending read, Instant now) {
        List<Host> untried = fleet.hosts().stream()
                .filter(host -> host.holdsLease() && !read.errors.containsKey(host.name()))
                .toList();
        if (now.isAfter(read.deadline) || (untried.isEmpty() && !read.errors.isEmpty())) {
            String errors = read.errors.entrySet().stream()
                    .map(error -> "on " + error.getKey() + ", " + error.getValue())
                    .collect(Collectors.joining("; "));
            read.answer.completeExceptionally(new SourceException("no host could read " + read.read.root() + ": "
                    + (errors.isEmpty() ? "no agent answered; start one on a host that has the tree" : errors)));
            return false;
        }
        if (read.asked == null || !read.asked.holdsLease()) {
            read.asked = untried.stream()
                    .filter(host -> host.presence() == Host.Presence.ONLINE)
                    .max(Comparator.comparing(host -> host.name().equals(readFrom.get(read.read.root()))))
                    .orElse(null);
            if (read.asked != null) {
                read.asked.changed();
            }
        }
        return true;
    }
}
