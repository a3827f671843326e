package dev.ttfleet.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JournalTest {
    private final Database database = Database.connect("memory", ":memory:");
    private final Store store = new Store(database);
    private final JobId job = newJob(1);

    private static final class Listener implements Planner {
        final List<Object> heard = new ArrayList<>();

        @Override
        public void observe(Observation observation) {
            heard.add(observation);
        }

        @Override
        public void learn(String key, String answer) {
            heard.add(List.of(key, answer));
        }

        @Override
        public Iterator<Unit> wanted(Situation situation) {
            return Collections.emptyIterator();
        }

        @Override
        public boolean stillWants(String key) {
            return false;
        }

        @Override
        public Optional<Conclusion> conclusion(Situation situation) {
            return Optional.empty();
        }

        @Override
        public Progress progress() {
            return new Progress(heard.size(), 0, "entries", "", List.of());
        }

        @Override
        public Report report() {
            return (format, status, out) -> out.write(heard.toString());
        }
    }

    @AfterEach
    void close() {
        database.close();
    }

    private JobId newJob(int number) {
        database.update(
                "INSERT INTO jobs (number, id, kind, name, user, submitted, state, message, progress, revision, report_files)"
                        + " VALUES (?1, ?1, '', '', '', '', '', '', '', 0, '')",
                number);
        return new JobId(number, String.valueOf(number));
    }

    private static Observation plain(int number) {
        return new Observation("u" + number, "", null, Result.without(Outcome.UNTESTABLE, "no", Instant.EPOCH), null);
    }

    /** Has something in every field. */
    private static Observation rich(int number) {
        Duration time = Duration.ofNanos(1_234_567_891L * number);
        var timings = new Timings(
                Instant.parse("1969-12-31T23:59:58.5Z").plusSeconds(number), time, time.negated(), time.plusDays(1));
        var run = new Run(
                Verdict.NAN,
                number % 3,
                time,
                "é😀",
                Map.of("us", Double.NaN),
                Map.of("out", new Run.Output("ab", "text")),
                Map.of("t", Verdict.PASS),
                true,
                null);
        var compiled = new Compiled(
                "hits " + number % 5,
                List.of(new Compiled.Binary("k", "trisc0", "code" + number)),
                List.of(new Compiled.Kernel("k", "k.cpp", List.of("trisc0"))),
                List.of(new Compiled.Image(
                        "k",
                        "trisc0",
                        Map.of("k.cpp", List.of(1)),
                        true,
                        List.of("made.h"),
                        Map.of("a", List.of(4L)))));
        var broken = new Breakage(List.of("error: x"), new Breakage.Fix("diff", "note", Duration.ofSeconds(1)));
        return new Observation(
                "ü" + number,
                "1." + number,
                new Board("b", "s", "host" + number % 2, "n150", "wormhole", "fw", true),
                new Result(Outcome.COMPLETED, "why", List.of(run, run), timings, compiled, broken),
                timings);
    }

    private List<Object> fill(Journal journal, int from, int to) {
        List<Object> told = new ArrayList<>();
        for (int number = from; number < to; number++) {
            if (number % 100 == 7) {
                journal.addAnswer("q" + number, "{\"a\":1}");
                told.add(List.of("q" + number, "{\"a\":1}"));
            } else {
                Observation observation = number % 4 == 0 ? rich(number) : plain(number);
                journal.addResult(observation);
                told.add(observation);
            }
        }
        return told;
    }

    private List<Object> replayed(JobId id) {
        var listener = new Listener();
        store.journal(id).replay(listener);
        return listener.heard;
    }

    @Test
    void anHeirOutlivesItsParentWhichIsDeletedInShortSteps() {
        List<Object> told = fill(store.journal(job), 0, 1100);
        JobId heir = newJob(2);
        store.journal(heir).copyOf(store.journal(job).replay(new Listener()));

        int steps = 0;
        while (!store.jobs().deleteSome(job, 100)) {
            steps++;
        }
        assertThat(steps).isEqualTo(11);
        assertThat(store.jobs().find(job)).isEmpty();
        assertThat(replayed(heir)).isEqualTo(told);
    }

    @Test
    void aCopyOfAJournalIsWhole() {
        List<Object> told = fill(store.journal(job), 0, 200);
        JobId heir = newJob(2);
        store.journal(heir).copyOf(store.journal(job).replay(new Listener()));

        var planner = new Listener();
        Journal resumed = store.journal(heir).replay(planner);
        assertThat(resumed.entries()).isEqualTo(told.size());
        assertThat(resumed.hostsWithResults()).containsExactly("host0");
        assertThat(resumed.addResult(plain(1))).isFalse();
        assertThat(resumed.answers("").keySet()).startsWith("q7", "q107");
        assertThat(replayed(heir)).isEqualTo(told);
        assertThat(planner.heard).isEqualTo(told);
    }
}
