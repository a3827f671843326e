package dev.ttfleet.agent.run;

import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.verdict.Ending;
import dev.ttfleet.agent.verdict.Judgement;
import dev.ttfleet.agent.verdict.LogPatterns;
import dev.ttfleet.agent.verdict.Transcript;
import dev.ttfleet.agent.workspace.RefusedPathException;
import dev.ttfleet.agent.workspace.Workspace;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.UserPattern;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** One attempt at a unit: its edits, its {@code prepare}, and as many processes as its runs take. */
final class UnitRun {
    private static final Duration METAL_STARTUP = Duration.ofMinutes(15);

    private final RunContext host;
    private final String attempt;
    private final Unit unit;
    private final Trial trial;
    private final Seat seat;
    private final StopRequest stopRequest;
    private final Log log;
    private final Instant started;
    private final long began = System.nanoTime();
    private List<Run> runs = new ArrayList<>();
    private Duration entering = Duration.ZERO;
    private Outcome outcome = Outcome.COMPLETED;
    private @Nullable String reason;
    private @Nullable String cacheLine;
    private Compiled compiled = Compiled.UNKNOWN;
    private List<String> lacking = List.of();
    private int warmup;
    private int made;
    private boolean over;
    private boolean killed;
    private boolean hung;
    private boolean strayed;
    private boolean provisional;
    private Optional<String> voided = Optional.empty();
    private @Nullable TestChild child;
    private @Nullable WaitingTest waiting;

    UnitRun(RunContext host, String attempt, Unit unit, Seat seat, StopRequest stopRequest, Log log) {
        this.host = host;
        this.attempt = attempt;
        this.unit = unit;
        this.trial = unit.trial();
        this.seat = seat;
        this.stopRequest = stopRequest;
        this.log = log;
        this.started = Instant.now();
    }

    /** The process that it leaves waiting for another step, which the caller must dismiss or pass to the next unit. */
    Optional<WaitingTest> waiting() {
        return Optional.ofNullable(waiting);
    }

    /** {@code resumed} is the process that the unit before has left. */
    AttemptEnd run(@Nullable WaitingTest resumed) {
        try {
            Optional<Workspace> leased = resumed == null
                    ? host.workspaces().lease(unit, seat.board().id())
                    : Optional.of(resumed.workspace());
            if (leased.isEmpty()) {
                end(Outcome.RETURNED, "its tree is not ready on this host");
            } else {
                runAndLeave(leased.get(), resumed);
            }
        } catch (InterruptedException e) {
            end(Outcome.RETURNED, Reasons.HALTED);
        } catch (RefusedPathException
                | PatternSyntaxException
                | UserPattern.TooSlowException
                | InvalidPathException e) {
            end(Outcome.INVALID, Reasons.of(e));
        } catch (IOException e) {
            end(stopRequest.whenSoon().isDone() ? Outcome.RETURNED : Outcome.HOST_FAULT, Reasons.of(e));
        }
        voided.ifPresent(why -> end(Outcome.RETURNED, why));
        var timings = new Timings(
                started,
                entering,
                Duration.ZERO,
                Duration.ofNanos(System.nanoTime() - began).minus(entering));
        boolean hasRuns = outcome == Outcome.COMPLETED || (provisional && outcome == Outcome.BOARD_FAULT);
        var result = new Result(outcome, reason, hasRuns ? runs : List.of(), timings, compiled, null);
        if (!lacking.isEmpty()) {
            result = result.lacking(lacking.get(0) + (lacking.size() > 1 ? "; its log names more" : ""));
        }
        return new AttemptEnd(result, killed, hung, strayed);
    }

    private void runAndLeave(Workspace workspace, @Nullable WaitingTest resumed)
            throws IOException, InterruptedException {
        child = resumed == null ? null : resumed.child();
        try {
            runIn(workspace, resumed);
        } finally {
            if (waiting == null) {
                try (workspace) {
                    killed |= child != null && child.dismiss(host.grace());
                    voided = workspace.leave();
                    Folders.delete(texts());
                }
            }
        }
    }

    private void runIn(Workspace workspace, @Nullable WaitingTest resumed) throws IOException, InterruptedException {
        var patterns = new LogPatterns(trial.patterns(), trial.capture().metrics());
        if (resumed == null) {
            try (var unused = new Interruption(stopRequest)) {
                workspace.enter();
            }
        }
        warmup = resumed == null ? trial.warmup() : 0;
        entering = Duration.ofNanos(System.nanoTime() - began);
        if (workspace.isSpoiled()) {
            return;
        }
        UnitShell shell = resumed == null ? new UnitShell(host, attempt, unit, seat, workspace) : resumed.shell();
        var survey = new KernelSurvey(unit, workspace, shell);
        Duration startup = workspace.cold()
                ? Objects.requireNonNullElse(
                        trial.startup(), workspace.metal().isPresent() ? METAL_STARTUP : Duration.ZERO)
                : Duration.ZERO;
        var collector = new ProductCollector(trial.capture().products(), workspace, texts(), log);
        survey.begin();
        if (trial.prepare() != null && resumed == null) {
            prepare(shell, trial.prepare(), patterns, startup);
        }
        test(shell, patterns, startup, collector);
        if (outcome == Outcome.COMPLETED || provisional) {
            // A skip or a compile error comes before the cache is filled.
            if (!provisional
                    && runs.stream()
                            .anyMatch(run -> run.verdict() != Verdict.SKIP && run.verdict() != Verdict.COMPILE_ERROR)) {
                workspace.markWarm();
            }
            compiled = survey.finish(host.codeHashes(), cacheLine);
            runs = collector.withTexts(runs);
            lacking = host.artefacts().deliver(attempt, collector.artefacts(), stopRequest);
            lacking.forEach(log::note);
        }
        if (child != null && !over && !workspace.isDisturbed()) {
            waiting = new WaitingTest(workspace, shell, child);
        }
    }

    private Path texts() {
        return host.pluginFolder().resolve(attempt + "-texts");
    }

    private void prepare(UnitShell shell, String command, LogPatterns patterns, Duration startup) throws IOException {
        var transcript = new Transcript(patterns, Trial.Dispatch.FAST, 1, false);
        Duration limit = trial.timeout().plus(startup);
        Exit exit = host.processes()
                .run(shell.launch(command, Map.of()), limit, stopRequest.whenSoon()::isDone, line -> {
                    if (!line.equals(UnitShell.READY)) {
                        transcript.line(line, log);
                    }
                });
        if (exit.succeeded()) {
            return;
        }
        if (stopRequest.whenSoon().isDone()) {
            end(Outcome.RETURNED, Reasons.HALTED);
        } else if (exit.killed()) {
            end(Outcome.INVALID, "test.prepare did not end within " + limit.toSeconds() + " s");
        } else {
            Judgement failure =
                    transcript.judge(new Ending(exit.code(), exit.time(), null)).get(0);
            Outcome fault = failure.fault();
            killed = fault == Outcome.BOARD_FAULT;
            end(
                    fault == null ? Outcome.INVALID : fault,
                    "test.prepare failed: " + failure.run().evidence());
        }
    }

    private void test(UnitShell shell, LogPatterns patterns, Duration startup, ProductCollector collector)
            throws IOException {
        int total = warmup + trial.runs();
        boolean plugin = true;
        for (int number = 1; !over && made < total; number++) {
            if (stopRequest.whenSoon().isDone()) {
                end(Outcome.RETURNED, Reasons.HALTED);
                return;
            }
            collector.beforeRun();
            int asked = trial.repeat() == Trial.Repeat.IN_PROCESS && !collector.needsProcessPerRun() ? total - made : 1;
            var transcript = new Transcript(patterns, trial.dispatch(), asked, made > 0 || child != null);
            var process = new TestProcess(host, seat, stopRequest, log, trial, patterns, transcript);
            var record = child == null
                    ? new PytestRecord(host.pluginFolder().resolve(attempt + "-" + number + ".jsonl"))
                    : child.record();
            if (child != null) {
                process.resume(child);
            }
            if (unit.step() != null) {
                record.send(unit.step(), made - warmup, asked);
            }
            if (child == null) {
                Launch launch = shell.launch(
                        trial.command(),
                        plugin ? record.variables(unit, asked, made == 0 && !startup.isZero()) : Map.of());
                child = process.start(
                        host.cpus()
                                .pin(
                                        launch,
                                        trial.capture().products().cpu(),
                                        seat.board().id(),
                                        log),
                        record,
                        unit.step() != null);
            }
            TestProcess.Ended ended = watch(process, child, made == 0 ? startup : Duration.ZERO);
            killed |= ended.killed() || ended.runs().stream().anyMatch(Judgement::wedged);
            cacheLine = transcript.cacheLine().orElse(cacheLine);
            if (plugin && transcript.pluginMissing() && !killed) {
                log.note(
                        "the command replaces PYTHONPATH, so each run gets a process of its own; set it in setup or test.env, or append to it");
                plugin = false;
            } else if (ended.fault() != null) {
                strayed = ended.fault() == Outcome.BOARD_FAULT;
                end(ended.fault(), ended.reason());
            } else {
                for (Judgement judgement : ended.runs()) {
                    count(collector.afterRun(judgement));
                }
                if (!over && made < total && (killed || ended.runs().isEmpty())) {
                    end(Outcome.RETURNED, Reasons.HALTED);
                }
            }
        }
    }

    private TestProcess.Ended watch(TestProcess process, TestChild test, Duration startup) throws IOException {
        try {
            return process.run(test, startup);
        } finally {
            if (!process.idle()) {
                child = null;
                test.close();
            }
        }
    }

    private void count(Judgement judged) {
        // A failure of the test's own is not given up for a doubt about what came after it.
        boolean beyondDoubt = seat.board().kind() != Board.Kind.CARD
                || (!judged.wedged() && runs.stream().anyMatch(it -> it.verdict() != Verdict.PASS));
        Judgement judgement = judged.provisional() && beyondDoubt ? judged.asVerdict() : judged;
        Run run = judgement.run();
        if (judgement.provisional()) {
            provisional = true;
            killed = true;
            runs.add(run);
            end(
                    Outcome.BOARD_FAULT,
                    (judgement.wedged() ? "the board was wedged: " : "it failed before a test's body ran: ")
                            + run.evidence());
            return;
        }

        if (judgement.fault() != null) {
            end(judgement.fault(), Objects.requireNonNull(run.evidence()));
            return;
        }
        made++;
        hung |= run.verdict() == Verdict.HANG;
        over = judgement.endsUnit();
        boolean warming = made <= warmup;
        // What ends a unit counts in a warm-up too, or the unit would have nothing to show.
        if (!warming || over) {
            runs.add(run);
        }
        log.note((warming ? "warm-up " + made : "run " + (made - warmup)) + ": " + Json.word(run.verdict())
                + (run.evidence() == null ? "" : ": " + run.evidence())
                + (run.digest() == null
                        ? ""
                        : " (input " + run.digest().input() + ", output "
                                + run.digest().hash() + ")"));
    }

    private void end(Outcome how, String why) {
        // With no card to recover, another try would only meet the same fault.
        outcome = how == Outcome.BOARD_FAULT && seat.board().kind() != Board.Kind.CARD ? Outcome.INVALID : how;
        reason = why;
        over = true;
        log.note(why);
    }
}
