package dev.ttfleet.coordinator.api;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.UnitKeys;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.job.AttemptId;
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
                Path log = logOf(attempt.id());
                boolean neverStarted =
                        (attempt.outcome() == null || attempt.outcome() == Outcome.RETURNED) && !Files.exists(log);
                if (!neverStarted || number.isPresent()) {
                    text.append(
                            title(attempt)
                                    + (attempt.id().startsWith(job + ".")
                                            ? ""
                                            : " (in job " + attempt.id().replaceFirst("\\..*", "") + ")"),
                            log);
                }
                append(resets.getOrDefault(attempt.id(), List.of()), attempt, text);
            }
        };
    }

    /** Where each run lies in those logs. */
    List<LogPart> parts(String job, Optional<Long> number, Optional<String> unit) throws IOException {
        var parts = new ArrayList<LogPart>();
        for (AttemptView attempt : Iterables.limit(choose(job, number, unit), BATCH)) {
            parts.addAll(LogPart.of(attempt.id(), logOf(attempt.id()), LogPart.MOST - parts.size()));
        }
        return parts;
    }

    /** The first run that failed, or all of the logs if none did. */
    Reply.Body leadingWithFailure(String job, String unit, LogText.Style style) throws IOException {
        LogPart failed = parts(job, Optional.empty(), Optional.of(unit)).stream()
                .filter(LogPart::failed)
                .findFirst()
                .orElse(null);
        return failed == null
                ? of(job, Optional.empty(), Optional.of(unit), style)
                : between(failed.attempt(), failed.from(), failed.to(), style);
    }

    /** Some bytes of one attempt's log, from the start of a line, and the resets that it caused. */
    Reply.Body between(String id, long from, long to, LogText.Style style) throws IOException {
        AttemptId named = AttemptId.parse(id).orElseThrow();
        AttemptView attempt =
                AttemptRoutes.find(engine, named.job().text(), named.number()).orElseThrow();
        List<Path> resets = resetsByAttempt().getOrDefault(id, List.of());
        return out -> {
            var text = new LogText(out, style);
            text.append("a part of " + title(attempt), logOf(id), from, to);
            append(resets, attempt, text);
        };
    }

    private static void append(List<Path> resets, AttemptView attempt, LogText text) throws IOException {
        for (Path reset : resets) {
            text.append(
                    "reset of board " + reset.getName(reset.getNameCount() - 2) + " after attempt " + attempt.number(),
                    reset);
        }
    }

    private Path logOf(String attempt) {
        return logs.resolve(LogId.ofAttempt(attempt).path());
    }

    private Iterable<AttemptView> choose(String job, Optional<Long> number, Optional<String> unit) {
        if (number.isPresent()) {
            return List.of(AttemptRoutes.find(engine, job, number.get())
                    .orElseThrow(() -> new HttpError(404, "job " + job + " has no attempt " + number.get())));
        }
        return unit.map(key -> ofUnit(job, key)).orElse(() -> attempts(job).iterator());
    }

    private Iterable<AttemptView> ofUnit(String job, String key) {
        List<Supplier<Stream<AttemptView>>> near =
                lineage(job).stream().map(it -> candidates(it, key)).toList();
        Supplier<Stream<AttemptView>> candidates = () -> near.stream().flatMap(Supplier::get);
        Predicate<AttemptView> wanted = UnitKeys.readings(key).stream()
                .<Predicate<AttemptView>>map(
                        reading -> attempt -> attempt.unit() != null && reading.test(attempt.unit()))
                .filter(match -> candidates.get().anyMatch(match))
                .findFirst()
                .orElseThrow(() -> new HttpError(404, "job " + job + " has run no unit whose key starts with " + key));
        return () -> Iterators.concat(Iterators.transform(
                near.iterator(), it -> it.get().filter(wanted).iterator()));
    }

    /** A job, after those whose results it has inherited and that are still kept. Their logs stay with them. */
    private List<String> lineage(String job) {
        JobStatus status = engine.job(job).exceptionally(deleted -> null).join();
        if (status == null) {
            return List.of();
        }
        List<String> earlier =
                status.parent() == null || status.action() != null ? List.of() : lineage(status.parent());
        return Stream.concat(earlier.stream(), Stream.of(job)).toList();
    }

    /** A key that names too many attempts to hold at once is sought among them all. */
    private Supplier<Stream<AttemptView>> candidates(String job, String key) {
        List<AttemptView> near = Stream.of(key, UnitKeys.asLive(key))
                .distinct()
                .flatMap(it -> engine.attemptsOfUnit(job, it, BATCH).join().stream())
                .sorted(Comparator.comparingLong(AttemptView::number))
                .toList();
        return () -> near.size() < BATCH ? near.stream() : attempts(job);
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
