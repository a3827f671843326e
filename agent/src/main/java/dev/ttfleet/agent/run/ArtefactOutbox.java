package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.agent.workspace.Origin;
import dev.ttfleet.common.api.Artefact;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.thread.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each artefact on this host, with its secrets masked, until the coordinator has stored it. Any thread may call. */
final class ArtefactOutbox implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ArtefactOutbox.class);
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration LATER = Duration.ofSeconds(15);
    private static final String DRAFTS = ".drafts";

    /** How often a coordinator that is up may fail to take a file before the result goes without it. */
    private static final int TRIES = 3;

    /** Has a folder for each attempt. */
    private final Path folder;

    private final Origin origin;
    private final Secrets secrets;

    /** The attempts whose files some thread is sending. */
    private final Set<String> sending = ConcurrentHashMap.newKeySet();

    private final ScheduledExecutorService retries =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("artefacts"));

    private ArtefactOutbox(Path folder, Origin origin, Secrets secrets) {
        this.folder = folder;
        this.origin = origin;
        this.secrets = secrets;
    }

    /** Goes on sending what an earlier agent left. */
    static ArtefactOutbox open(Path folder, Origin origin, Secrets secrets) throws IOException {
        Folders.delete(folder.resolve(DRAFTS));
        var outbox = new ArtefactOutbox(folder, origin, secrets);
        var unused = outbox.retries.scheduleWithFixedDelay(outbox::sendKept, 0, LATER.toSeconds(), TimeUnit.SECONDS);
        return outbox;
    }

    /** Takes a unit's artefacts, and waits for a coordinator that is away. Returns a remark on each thing that the coordinator still lacks. */
    List<String> deliver(String attempt, Map<String, Path> files, StopRequest stopRequest) throws IOException {
        var lacking = new ArrayList<String>();
        if (files.isEmpty()) {
            return lacking;
        }
        sending.add(attempt);
        try {
            keep(attempt, files, lacking);
            for (int tries = 1; ; ) {
                try {
                    send(attempt, lacking::add);
                    return lacking;
                } catch (IOException e) {
                    if (stopRequest.whenNow().isDone() || (origin.reachable() && tries++ == TRIES)) {
                        lacking.add("its host keeps artefacts, and sends them once the coordinator can store them: "
                                + e.getMessage());
                        return lacking;
                    }
                    stopRequest
                            .whenNow()
                            .thenApply(killed -> true)
                            .completeOnTimeout(false, PAUSE.toMillis(), TimeUnit.MILLISECONDS)
                            .join();
                }
            }
        } finally {
            sending.remove(attempt);
        }
    }

    private void keep(String attempt, Map<String, Path> files, List<String> lacking) throws IOException {
        long room = Artefact.MAX_ATTEMPT_BYTES;
        Path draft = Files.createDirectories(folder.resolve(DRAFTS)).resolve(attempt);
        try {
            for (Map.Entry<String, Path> file : files.entrySet()) {
                String name = secrets.hiddenIn(file.getKey());
                long size = Files.size(file.getValue());
                if (size > room || !Artefact.isPath(name)) {
                    lacking.add(leftOut(
                            name,
                            size > room
                                    ? "a unit's are limited to 1 GiB"
                                    : "its name is too long, or has a control character"));
                    continue;
                }
                room -= size;
                Path copy = draft.resolve(name);
                try (InputStream in = Files.newInputStream(file.getValue())) {
                    AtomicFile.write(copy, out -> secrets.copyMasked(in, out));
                    AtomicFile.sync(copy);
                } catch (IOException e) {
                    // The verdict matters more, and may be a rare one.
                    lacking.add(leftOut(name, "the host could not copy it: " + e.getMessage()));
                }
            }
            Folders.delete(folder.resolve(attempt));
            Files.move(Files.createDirectories(draft), folder.resolve(attempt), StandardCopyOption.ATOMIC_MOVE);
            AtomicFile.sync(folder);
        } finally {
            Folders.delete(draft);
        }
    }

    /** Throws at the first file that may be stored later. */
    private void send(String attempt, Consumer<String> refusals) throws IOException {
        Path kept = folder.resolve(attempt);
        List<Path> files;
        try (Stream<Path> all = Files.walk(kept)) {
            files = all.filter(Files::isRegularFile).sorted().toList();
        }
        for (Path file : files) {
            String name = kept.relativize(file).toString();
            try {
                origin.sendArtefact(attempt, name, file);
            } catch (RefusedException e) {
                // Its job is past the limit, or has been deleted.
                if (e.status() != 400 && e.status() != 404) {
                    throw e;
                }
                refusals.accept(leftOut(name, String.valueOf(e.getMessage())));
            }
            Files.delete(file);
        }
        Folders.delete(kept);
    }

    private static String leftOut(String name, String why) {
        return "the artefact " + name + " is left out: " + why;
    }

    /** Tries once more to send all that is kept. */
    void sendKept() {
        for (String attempt : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
            if (!attempt.equals(DRAFTS) && sending.add(attempt)) {
                try {
                    send(attempt, why -> LOG.warn("Of attempt {}, {}", attempt, why));
                    LOG.info("The coordinator now has the artefacts of attempt {}", attempt);
                } catch (IOException | UncheckedIOException e) {
                    LOG.debug("The artefacts of attempt {} stay on this host", attempt, e);
                } finally {
                    sending.remove(attempt);
                }
            }
        }
    }

    @Override
    public void close() {
        retries.shutdownNow();
    }
}
