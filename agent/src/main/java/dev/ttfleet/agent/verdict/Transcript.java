package dev.ttfleet.agent.verdict;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.LineSplitter;
import dev.ttfleet.common.text.Ansi;
import dev.ttfleet.common.text.UserPattern;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One process's output and, if it is pytest, the plugin's events, turned into runs. Lines and events may come from
 * different threads.
 */
public final class Transcript {
    private static final String RUN_MARK = "[ttfleet-run ";
    private static final Pattern RUN = Pattern.compile("\\[ttfleet-run (\\d{1,7})(?:\\.(\\d{1,7}))?]$");
    private static final String CACHE = "JIT cache stats:";
    private static final int SIGKILL = 137;
    private static final int LONGEST_LINE = 1 << 20;

    private final LogPatterns patterns;
    private final boolean slow;
    private final boolean boardWorked;
    private final int asked;
    private final List<RunRecord> runs = new ArrayList<>(List.of(new RunRecord()));
    private final Evidence afterRuns = new Evidence();
    private final ProcessEnd end = new ProcessEnd();
    private final StringBuilder pieces = new StringBuilder();
    private Evidence current = runs.get(0).part(0);
    private int announced;
    private Quotations quotations = new Quotations();
    private int runsOfSession;
    private int runsOfEverySession = Integer.MAX_VALUE;
    private boolean boardInDoubt;
    private @Nullable String cacheLine;
    private @Nullable String contention;
    private @Nullable String invalid;

    /**
     * Starts an empty one.
     *
     * @param asked the runs that a pytest process is to make
     * @param boardWorked whether an earlier run of the unit had the board working
     */
    public Transcript(LogPatterns patterns, Trial.Dispatch dispatch, int asked, boolean boardWorked) {
        this.patterns = patterns;
        this.slow = dispatch == Trial.Dispatch.SLOW;
        this.asked = asked;
        this.boardWorked = boardWorked;
    }

    /** Takes a line of output, and writes to the log what belongs there. */
    public synchronized void line(String line, Log log) {
        Matcher mark = line.contains(RUN_MARK) ? RUN.matcher(line) : null;
        if (mark == null || !mark.find()) {
            log.line(line);
            pieces.append(line);
            if (!LineSplitter.isPiece(line) || pieces.length() > LONGEST_LINE) {
                endLine();
            }
            return;
        }
        if (mark.start() > 0) {
            line(line.substring(0, mark.start()), log);
        }
        int run = Integer.parseInt(mark.group(1));
        if (run > announced && asked > 1) {
            announced = run;
            log.note("pytest begins its run " + run);
        }
        current = run == 0
                ? afterRuns
                : record(run).part(Integer.parseInt(Objects.requireNonNullElse(mark.group(2), "0")));
        quotations = new Quotations();
    }

    private void endLine() {
        String line = Ansi.strip(pieces.toString());
        pieces.setLength(0);
        end.line(line);
        Sign sign = read(line, quotations, current);
        contention = sign == Sign.CONTENTION ? line : line.isBlank() ? contention : null;
    }

    private @Nullable Sign read(String line, Quotations quoted, Evidence into) {
        if (quoted.quotes(line)) {
            return null;
        }
        if (line.contains(CACHE)) {
            cacheLine = Evidence.shorten(line.substring(line.indexOf(CACHE)));
        }
        try {
            Sign sign = invalid == null ? into.add(line, patterns) : null;
            if (sign == Sign.COMMAND_QUEUE && slow) {
                invalid = "the test made a command queue, so it was not in slow dispatch: " + Evidence.shorten(line);
            }
            return sign;
        } catch (UserPattern.TooSlowException e) {
            invalid = e.getMessage();
            return null;
        }
    }

    public synchronized void event(PytestEvent event) {
        end.event(event);
        runsOfSession = Math.max(runsOfSession, event.run());
        contention = null;
        switch (event.event()) {
            case "start" -> {
                runsOfEverySession = runsOfEverySession();
                runsOfSession = 0;
            }
            case "collect" -> record(1).unreported(evidenceOf(event.message()));
            case "begin" -> record(event.run()).ended = false;
            case "phase" -> {
                if (slow && !event.slow()) {
                    lacksSlowDispatch();
                }
                record(event.run()).phase(event, evidenceOf(event.output()), evidenceOf(event.message()));
            }
            case "run" -> {
                RunRecord run = record(event.run());
                run.ended = true;
                run.digest = event.digest();
                event.words().forEach((index, value) -> run.part(0).metrics.put(Step.metric(index), (double) value));
                run.time = run.time.plusNanos((long) (event.seconds() * 1e9));
            }

            case "unjudged" ->
                record(event.run()).unjudged(evidenceOf(event.output()).and(evidenceOf(event.message())));
            case "unfit" -> invalid = event.message();
            default -> {}
        }
    }

    /** A command may start pytest more than once. A run that one of the sessions never made has not passed. */
    private int runsOfEverySession() {
        return runsOfSession == 0 ? runsOfEverySession : Math.min(runsOfEverySession, runsOfSession);
    }

    /** Takes what pytest had captured of a test that never reported. */
    public synchronized void unreported(String output) {
        RunRecord run = runs.stream().filter(it -> !it.ended).findFirst().orElse(runs.get(runs.size() - 1));
        run.unreported(evidenceOf(output));
    }

    /** Says that the test has its board open, and that earlier work may have left the board in a bad way. */
    public synchronized void doubtBoard() {
        boardInDoubt = true;
    }

    public synchronized void lacksSlowDispatch() {
        invalid = "the test's process lacks TT_METAL_SLOW_DISPATCH_MODE; does the command unset it?";
    }

    private Evidence evidenceOf(@Nullable String text) {
        var evidence = new Evidence();
        var quoted = new Quotations();
        Objects.toString(text, "").lines().forEach(line -> read(Ansi.strip(line), quoted, evidence));
        return evidence;
    }

    private RunRecord record(int number) {
        int index = Math.max(1, Math.min(number, asked)) - 1;
        while (runs.size() <= index) {
            runs.add(new RunRecord());
        }
        return runs.get(index);
    }

    /** The last line of output, while that says that the test waits for its board. */
    public synchronized Optional<String> contention() {
        return Optional.ofNullable(contention);
    }

    public synchronized Optional<String> cacheLine() {
        return Optional.ofNullable(cacheLine);
    }

    /** Whether pytest did not start because the command took the plugin off {@code PYTHONPATH}. */
    public synchronized boolean pluginMissing() {
        return end.pluginMissing();
    }

    public synchronized boolean invalid() {
        return invalid != null;
    }

    /** What the tests of a run have come to so far, once that is certain to be bad or the run is over. */
    public synchronized Optional<Judgement> sofar(int number) {
        RunRecord run = record(number);
        return run.failed() || run.ended ? Optional.of(run.judge(boardWorked || number > 1)) : Optional.empty();
    }

    /** The process's runs, up to the first that ends the unit. Empty only if it was killed on request before one ended. */
    public synchronized List<Judgement> judge(Ending ending) {
        if (!pieces.isEmpty()) {
            endLine();
        }
        var judged = new ArrayList<Judgement>();
        int count = (int) runs.stream().takeWhile(it -> it.ended).count();
        // A run that had begun when the process went, or that pytest's own loop made; or a command that is not pytest.
        boolean open = count < runs.size() || (end.pytestStatus() == null && count < asked && ending.silence() != null);
        Duration rest = ending.time();
        for (int i = 0; i < count + (open ? 1 : 0); i++) {
            RunRecord run = record(i + 1);
            boolean last = i == count - (open ? 0 : 1);
            Judgement judgement = last ? judgeLast(run, ending, boardWorked || i > 0) : run.judge(boardWorked || i > 0);
            if (judgement == null) {
                break;
            }
            judgement = run.failedBeforeBody() ? judgement.beforeBody() : judgement;
            if (i >= runsOfEverySession() && judgement.run().verdict() == Verdict.PASS) {
                continue;
            }
            boolean alone = last && i == 0 && (asked == 1 || !end.plugin());
            // Pytest's summary repeats what earlier runs printed, so it counts last only for a run that had the process
            // to itself.
            Evidence measured = alone ? run.all().and(afterRuns) : run.all();
            judged.add(judgement
                    .with(judgement.run().withDigest(run.digest))
                    .measured(
                            alone ? ending.code() : null,
                            run.ended && !alone ? run.time : rest,
                            measured.metrics,
                            run.tally.verdicts(judgement.run().verdict()),
                            end.plugin()
                                    && Objects.equals(ending.code(), 0)
                                    && judgement.run().verdict().compareTo(Verdict.PASS) > 0));
            rest = rest.minus(run.time).isNegative() ? Duration.ZERO : rest.minus(run.time);
            if (judgement.endsUnit()) {
                break;
            }
        }
        if (Objects.equals(ending.code(), 125)
                && end.plugin()
                && judged.stream().noneMatch(it -> it.fault() != null || it.wedged())) {
            judged.clear();
            judged.add(Judgement.of(Verdict.SKIP, "exit code 125")
                    .measured(125, ending.time(), Map.of(), Map.of(), false));
        }
        if (invalid != null && judged.stream().noneMatch(it -> it.fault() != null)) {
            boolean wedged = judged.stream().anyMatch(Judgement::wedged);
            return List.of(Judgement.fault(Outcome.INVALID, invalid).needingReset(wedged));
        }
        return judged;
    }

    /** The last run also answers for the way in which the process ended. */
    private @Nullable Judgement judgeLast(RunRecord run, Ending ending, boolean worked) {
        Judgement reported = run.judge(worked);
        Integer pytestStatus = end.pytestStatus();
        boolean whole = run.ended || (run.begun && pytestStatus != null && (pytestStatus <= 1 || run.failed()));
        if (run.failed() && (reported.wedged() || reported.fault() != null)) {
            return reported;
        }
        // Pytest's summary quotes other runs' failures, so it is read only when there were none.
        boolean anyFailed = runs.stream().anyMatch(RunRecord::failed);
        Evidence evidence = anyFailed ? run.latest() : run.latest().and(afterRuns);
        if (ending.silence() != null && reported.run().verdict() == Verdict.COMPILE_ERROR) {
            // After such an error, tt-metal waits for ever for the kernel that it could not load.
            return reported;
        }
        if (ending.silence() != null) {
            String why = ("no verdict within " + ending.silence().toMillis() / 1000.0 + " s").replace(".0 s", " s");
            // Until its first fixtures are made, a test has run no kernel of its own.
            boolean opening = boardInDoubt && end.plugin() && !worked && !run.begun;
            return evidence.ofBoard(worked || run.inBody())
                    .orElse(
                            opening
                                    ? Judgement.fault(
                                            Outcome.BOARD_FAULT, "the board stalled while the test opened it: " + why)
                                    : Judgement.of(Verdict.HANG, why));
        }
        Integer code = ending.code();
        if (code == null) {
            return whole ? reported : null;
        }
        if (code == SIGKILL) {
            Judgement killed = Judgement.fault(
                    Outcome.HOST_FAULT, "something on the host killed the test with SIGKILL; is it out of memory?");
            return evidence.ofBoard(worked).orElse(killed.needingReset(true));
        }
        if (whole && (code == 0 || run.failed() || (anyFailed && code < 126))) {
            return reported;
        }
        // A test whose fixtures were made has had its board open.
        Judgement ended = end.judge(code, run, evidence, worked || (run.begun && !run.failed()));
        // A test that cannot run does not undo an earlier test's failure.
        boolean failedBefore = reported.run().verdict().compareTo(Verdict.PASS) > 0;
        return failedBefore && ended.run().verdict() == Verdict.SKIP ? reported : ended;
    }
}
