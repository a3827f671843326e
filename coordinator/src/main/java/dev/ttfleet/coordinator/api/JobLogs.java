package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.UnitKeys;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.engine.JobService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the logs of a job's attempts, each with the resets that it caused. */
final class JobLogs {
    private static final int BATCH = 1000;

    private final JobService engine;
    private final Path logs;

    JobLogs(JobService engine, Path logs) {
        this.engine = engine;
        this.logs = logs;
    }

    /** Those of one attempt, or else of one unit, or else all. What the job does not have is an {@link HttpError}. */
    Reply.Body of(String job, Optional<Long> number, Optional<String> unit, LogText.Style style) throws IOException {
        Iterable<AttemptView> chosen = choose(job, number, unit);
        Map<String, List<Path>> resets = resetsByAttempt();
        return out -> {
            var text = new LogText(out, style);
            for (AttemptView attempt : chosen) {
                Path log = logs.resolve(LogId.ofAttempt(attempt.id()).path());
                boolean neverStarted =
                        (attempt.outcome() == null || attempt.outcome() == Outcome.RETURNED) && !Files.exists(log);
                if (!neverStarted || number.isPresent()) {
                    text.append(title(attempt), log);
                }
                for (Path reset : resets.getOrDefault(attempt.id(), List.of())) {
                    text.append(
                            "reset of board " + reset.getName(reset.getNameCount() - 2) + " after attempt "
                                    + attempt.number(),
                            reset);
                }
            }
        };
    }

    private Iterable<AttemptView> choose(String job, Optional<Long> number, Optional<String> unit) {
        if (number.isPresent()) {
            return List.of(AttemptRoutes.find(engine, job, number.get())
                    .orElseThrow(() -> new HttpError(404, "job " + job + " has no attempt " + number.get())));
        }
        return unit.map(key -> ofUnit(job, key)).orElse(() -> attempts(job).iterator());
    }

    /** A key that names too many attempts to hold at once is sought among them all. */
    private Iterable<AttemptView> ofUnit(String job, String key) {
        List<AttemptView> named = engine.attemptsOfUnit(job, key, BATCH).join();
        List<AttemptView> near = named.isEmpty()
                ? engine.attemptsOfUnit(job, UnitKeys.asLive(key), BATCH).join()
                : named;
        Supplier<Stream<AttemptView>> candidates = () -> near.size() < BATCH
                ? near.stream().sorted(Comparator.comparingLong(AttemptView::number))
                : attempts(job);
        Predicate<AttemptView> wanted = UnitKeys.readings(key).stream()
                .<Predicate<AttemptView>>map(
                        reading -> attempt -> attempt.unit() != null && reading.test(attempt.unit()))
                .filter(match -> candidates.get().anyMatch(match))
                .findFirst()
                .orElseThrow(() -> new HttpError(404, "job " + job + " has run no unit whose key starts with " + key));
        return () -> candidates.get().filter(wanted).iterator();
    }

    private Stream<AttemptView> attempts(String job) {
        return Stream.iterate(
                        engine.attempts(job, 0, BATCH).join(),
                        batch -> !batch.isEmpty(),
                        batch -> batch.size() < BATCH
                                ? List.of()
                                : engine.attempts(job, batch.get(BATCH - 1).number(), BATCH)
                                        .join())
                .flatMap(List::stream);
    }

    private Map<String, List<Path>> resetsByAttempt() throws IOException {
        var resets = new HashMap<String, List<Path>>();
        for (Path board : Folders.children(logs.resolve("boards"))) {
            for (Path log : Folders.children(board)) {
                String[] timeAndAttempt = stem(log).split("_", 2);
                if (timeAndAttempt.length == 2) {
                    resets.computeIfAbsent(timeAndAttempt[1], attempt -> new ArrayList<>())
                            .add(log);
                }
            }
        }
        return resets;
    }

    static String stem(Path log) {
        return String.valueOf(log.getFileName()).replaceFirst("\\.log$", "");
    }

    private static String title(AttemptView attempt) {
        return "attempt " + attempt.number() + ": " + Objects.requireNonNullElse(attempt.unit(), "build") + " on "
                + attempt.host()
                + (attempt.boards().isEmpty() ? "" : ", board " + String.join(" ", attempt.boards()))
                + (attempt.outcome() == null ? ", under way" : ", " + Json.word(attempt.outcome()))
                + (attempt.reason() == null ? "" : ": " + attempt.reason());
    }
}
