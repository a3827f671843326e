package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.common.api.Artefact;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.UnreachableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Takes a unit's artefacts to the coordinator before its result goes, so that a result that counts has its files. */
final class Courier {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration RETRY = Duration.ofMillis(500);

    private Courier() {}

    /** Returns false if the coordinator stayed away, or a kill came first. A file that it refuses is named in the log. */
    static boolean deliver(Host host, String attempt, Map<String, Path> files, Halt halt, Log log) throws IOException {
        long room = Artefact.MAX_ATTEMPT_BYTES;
        for (Map.Entry<String, Path> file : files.entrySet()) {
            long size = Files.size(file.getValue());
            if (size > room || !Artefact.isPath(file.getKey())) {
                log.note("the artefact " + file.getKey() + " is left out: "
                        + (size > room
                                ? "a unit's are limited to 1 GiB"
                                : "its name is too long, or has a control character"));
            } else if (send(host, attempt, file, halt, log)) {
                room -= size;
            } else {
                return false;
            }
        }
        return true;
    }

    private static boolean send(Host host, String attempt, Map.Entry<String, Path> file, Halt halt, Log log)
            throws IOException {
        Instant deadline = host.clock().instant().plus(PATIENCE);
        while (!halt.whenNow().isDone() && host.clock().instant().isBefore(deadline)) {
            try {
                host.origin().sendArtefact(attempt, file.getKey(), file.getValue());
                return true;
            } catch (RefusedException e) {
                if (e.status() < 502) {
                    log.note("the artefact " + file.getKey() + " is left out: " + e.getMessage());
                    return true;
                }
                pause(halt);
            } catch (UnreachableException e) {
                pause(halt);
            }
        }
        return false;
    }

    private static void pause(Halt halt) {
        halt.whenNow()
                .thenApply(killed -> true)
                .completeOnTimeout(false, RETRY.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
