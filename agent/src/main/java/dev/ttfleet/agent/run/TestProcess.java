package dev.ttfleet.agent.run;

import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Child;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.verdict.Ending;
import dev.ttfleet.agent.verdict.Judgement;
import dev.ttfleet.agent.verdict.LogPatterns;
import dev.ttfleet.agent.verdict.PytestEvent;
import dev.ttfleet.agent.verdict.Transcript;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Watches one process of a test: its deadline, the runs that pytest reports, the boards that it opens, and a request to stop. */
final class TestProcess {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long FIRST_LOOK = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LOOK_EVERY = TimeUnit.SECONDS.toNanos(1);

    /**
     * What the process came to.
     *
     * @param fault ends the attempt whatever the runs say; {@code reason} then says why
     * @param killed whether the agent killed it while it could have been using the board
     */
    record Ended(List<Judgement> runs, @Nullable Outcome fault, String reason, boolean killed) {}

    private final RunContext host;
    private final Seat seat;
    private final StopRequest stopRequest;
    private final Log log;
    private final Trial trial;
    private final LogPatterns patterns;
    private final Transcript transcript;
    private final Contention contention = new Contention();
    private volatile boolean setUp;
    private volatile String setupLine = "";
    private boolean progressed;
    private boolean wedged;
    private boolean enough;
    private boolean stepEnded;
    private boolean idle;
    private long pytest;
    private PytestRecord.@Nullable Answer answer;
    private @Nullable PytestEvent lastFailure;
    private Optional<String> capturedWait = Optional.empty();
    private @Nullable String intruded;
    private @Nullable Duration silence;
    private @Nullable Ended cutShort;

    TestProcess(
            RunContext host,
            Seat seat,
            StopRequest stopRequest,
            Log log,
            Trial trial,
            LogPatterns patterns,
            Transcript transcript) {
        this.host = host;
        this.seat = seat;
        this.stopRequest = stopRequest;
        this.log = log;
        this.trial = trial;
        this.patterns = patterns;
        this.transcript = transcript;
        this.setUp = trial.setup() == null;
    }

    TestChild start(Launch launch, PytestRecord record, boolean takesSteps) throws IOException {
        return new TestChild(host, launch, record, takesSteps, this::line);
    }

    /** Takes over a process that waits for its next step. */
    void resume(TestChild test) {
        setUp = true;
        test.start().ifPresent(this::event);
        test.listen(this::line);
    }

    /** Whether the process has ended its step, and waits for another. */
    boolean idle() {
        return idle;
    }

    /** {@code startup} is extra time for the first run. */
    Ended run(TestChild test, Duration startup) throws IOException {
        PytestRecord record = test.record();
        idle = watch(test, startup);
        if (idle) {
            test.listen(line -> {});
            logLastFailure();
            return new Ended(transcript.judge(new Ending(null, Duration.ZERO, null)), null, "", false);
        }
        if (silence != null && !seat.justReset() && !seat.holders().isEmpty()) {
            transcript.doubtBoard();
        }
        Exit exit = test.finish();
        test.poll(this::event);
        if (pytest != 0) {
            String held = record.captured(pytest);
            held.lines().forEach(log::line);
            transcript.unreported(held);
        }
        if (exit.killed() || test.takesSteps()) {
            logLastFailure();
        }
        if (!exit.survivors().isEmpty()) {
            log.note("processes " + exit.survivors() + " outlived the kill");
        }
        if (cutShort != null) {
            return cutShort;
        }
        if (!setUp) {
            return setupFailed(exit);
        }
        return new Ended(
                transcript.judge(new Ending(exit.code(), exit.time(), exit.killed() ? silence : null)),
                null,
                "",
                exit.killed());
    }

    /** Pytest prints failures only at its end, and not at all for steps. */
    private void logLastFailure() {
        if (lastFailure != null) {
            (Objects.toString(lastFailure.output(), "") + "\n" + lastFailure.message())
                    .strip()
                    .lines()
                    .forEach(log::line);
        }
    }

    private Ended setupFailed(Exit exit) {
        Integer code = exit.code();
        if (code == null && silence == null) {
            return new Ended(List.of(), Outcome.RETURNED, Reasons.HALTED, false);
        }
        String reason =
                code == null ? "setup did not end within test.timeout" : Reasons.exited("setup", code, setupLine);
        boolean hosts = code != null && (code == 126 || code == 127 || patterns.blamesHost(setupLine));
        return new Ended(List.of(), hosts ? Outcome.HOST_FAULT : Outcome.INVALID, reason, false);
    }

    private void line(String line) {
        if (setUp) {
            transcript.line(line, log);
            return;
        }
        boolean last = line.endsWith(UnitShell.READY);
        String text = last ? line.substring(0, line.length() - UnitShell.READY.length()) : line;
        if (!text.isEmpty()) {
            log.line(text);
            setupLine = text;
        }
        setUp = last;
    }

    private void event(PytestEvent event) {
        transcript.event(event);
        capturedWait = Optional.empty();
        pytest = event.event().equals("start") ? event.pid() : pytest;
        boolean unjudged = event.event().equals("unjudged");
        progressed |= unjudged || event.event().equals("run") || "call".equals(event.when());
        stepEnded |= event.event().equals("idle");
        if (event.event().equals("ask")) {
            answer = answerFor(
                    transcript.sofar(event.run()).map(it -> it.run().verdict()).orElse(Verdict.ERROR));
        }
        boolean failed = "failed".equals(event.outcome());
        if (failed && !wedged) {
            lastFailure = event;
        }
        if (failed || unjudged || event.event().equals("run")) {
            transcript.sofar(event.run()).ifPresent(run -> {
                wedged |= run.wedged();
                enough |= run.endsUnit();
            });
        }
    }

    /** tt-metal's caches do not survive an exception, so only a failure that a test's own check explains keeps the process. */
    private static PytestRecord.Answer answerFor(Verdict sofar) {
        return switch (sofar) {
            case ERROR -> PytestRecord.Answer.END_AFTER_RUN;
            // Another test of the same kernel would wait for it for ever.
            case COMPILE_ERROR -> PytestRecord.Answer.END_NOW;
            default -> PytestRecord.Answer.GO_ON;
        };
    }

    /** Returns false when the process has ended or must be killed, and true when it waits for another step. */
    private boolean watch(TestChild test, Duration startup) throws IOException {
        Child child = test.child();
        PytestRecord record = test.record();

        long before = System.nanoTime();
        long nextLook = before + FIRST_LOOK;
        Duration limit = trial.timeout().plus(startup);
        Duration quiet = Duration.ZERO;
        Duration waited = Duration.ZERO;
        Duration sinceHalt = Duration.ZERO;
        boolean wasSetUp = setUp;
        for (var wait = test.await(POLL); wait != TestChild.Wait.EXITED; wait = test.await(POLL)) {
            long now = System.nanoTime();
            // A long step means that the agent was frozen, and perhaps the test with it.
            Duration step = Duration.ofNanos(Math.min(now - before, LOOK_EVERY));
            before = now;
            // The mark never comes if the command redirects its output, so one more poll stands in for it.
            boolean outputIsIn = stepEnded || wait == TestChild.Wait.MARKED_IDLE;
            test.poll(this::event);
            if (stepEnded && outputIsIn && !wedged && !enough && !transcript.invalid() && !record.stopped()) {
                return true;
            }
            if (now - nextLook >= 0 || intruded != null) {
                nextLook = now + LOOK_EVERY;
                look(child, record);
            }
            boolean waiting = contention.holds(transcript.contention().or(() -> capturedWait), child);
            waited = waiting ? waited.plus(step) : waited;
            quiet = progressed || setUp != wasSetUp ? Duration.ZERO : waiting ? quiet : quiet.plus(step);
            limit = progressed ? trial.timeout() : limit;
            progressed = false;
            wasSetUp = setUp;
            boolean halted = stopRequest.whenSoon().isDone();
            sinceHalt = halted ? sinceHalt.plus(step) : sinceHalt;
            if (halted || enough || transcript.invalid()) {
                record.stop();
            }
            if (answer != null && !wedged) {
                record.answer(answer);
                answer = null;
            }
            if (waiting && (halted || waited.compareTo(Contention.LIMIT) > 0)) {
                cutShort = new Ended(
                        List.of(),
                        Outcome.RETURNED,
                        halted ? Reasons.HALTED : "another process held the board for too long",
                        false);
            }
            if (quiet.compareTo(limit) > 0 && !wedged) {
                silence = limit;
            }
            if (cutShort != null
                    || wedged
                    || silence != null
                    || stopRequest.whenNow().isDone()
                    || (halted && !setUp)
                    || sinceHalt.compareTo(host.grace()) > 0) {
                return false;
            }
        }
        return false;
    }

    /** The checks that read /proc. */
    private void look(Child child, PytestRecord record) {
        String seen = seat.holdersElsewhere().entrySet().stream()
                .filter(board -> board.getValue().stream().anyMatch(child::owns))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
        // UMD opens every card for an instant to learn its address, so one sighting proves nothing.
        if (seen != null && seen.equals(intruded)) {
            String reason = "the test opened board " + seen
                    + switch (seat.board().kind()) {
                        case CPU -> ", but its job asks for no board";
                        case TTSIM -> ", but its job asks for ttsim; does it unset TT_METAL_SIMULATOR?";
                        case CARD ->
                            ", which is not its own; does it override TT_VISIBLE_DEVICES, or need another test.visible_devices?";
                    };
            cutShort = new Ended(List.of(), Outcome.BOARD_FAULT, reason, true);
        }
        intruded = seen;
        if (pytest == 0) {
            if (trial.dispatch() == Trial.Dispatch.SLOW
                    && seat.holders().stream().anyMatch(pid -> child.startedWithout(pid, UnitShell.SLOW_DISPATCH))) {
                transcript.lacksSlowDispatch();
            }
        } else {
            String held = record.captured(pytest).strip();
            capturedWait =
                    Optional.of(held.substring(held.lastIndexOf('\n') + 1)).filter(patterns::showsContention);
        }
    }
}
