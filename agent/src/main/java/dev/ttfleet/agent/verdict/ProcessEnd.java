package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Verdict;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known of a test's process as a whole, and what its exit status means in that light. */
final class ProcessEnd {
    /** What dash and Python say of a missing script, for which they exit with 2. */
    private static final Pattern NO_SCRIPT =
            Pattern.compile("\\S*(sh: 0: (cannot|Can't) open|python[\\d.]*: can't open file) ");

    private final RunnerSummary summary = new RunnerSummary();
    private boolean plugin;
    private boolean importFailed;
    private boolean looksLikePytest;
    private @Nullable Integer pytestStatus;
    private boolean uncollected;
    private boolean noScript;

    void line(String line) {
        importFailed |= line.contains("Error importing plugin \"" + PytestPlugin.MODULE);
        looksLikePytest |= line.contains("= test session starts =")
                || line.startsWith("ERROR: usage: ")
                || line.contains("no tests ran in ");
        uncollected |= line.startsWith("ImportError while loading conftest") || line.contains(" ERROR collecting ");
        noScript = line.isBlank() ? noScript : NO_SCRIPT.matcher(line).lookingAt();
        summary.line(line);
    }

    void event(PytestEvent event) {
        plugin = true;
        uncollected |= event.event().equals("collect");
        if (event.event().equals("start")) {
            pytestStatus = null;
        } else if (event.event().equals("finish")) {
            pytestStatus = event.status();
        }
    }

    /** Whether the plugin has reported. */
    boolean plugin() {
        return plugin;
    }

    boolean pluginMissing() {
        return importFailed && !plugin;
    }

    /** Null unless pytest's last session came to its end. */
    @Nullable
    Integer pytestStatus() {
        return pytestStatus;
    }

    /** Judges a run that no report of pytest's accounts for. */
    Judgement judge(int code, RunRecord run, Evidence evidence, boolean worked) {
        if (uncollected && !run.begun && (plugin || looksLikePytest || code == 2 || code == 4)) {
            return evidence.lineOf(Sign.NOT_IMPORTED)
                    .map(line -> Judgement.fault(
                            Outcome.HOST_FAULT,
                            Result.NOT_IMPORTED + (code == 0 ? Result.MASKED : "") + line.replaceFirst("^E +", "")))
                    .or(() -> evidence.ofFailure(worked))
                    .orElseGet(() -> Judgement.of(Verdict.ERROR, evidence.cause()))
                    .beforeBody();
        }
        Judgement judgement = byStatus(code, run, evidence, worked);
        boolean diedEarly = plugin && pytestStatus == null && !run.ended && !run.inBody();
        return diedEarly || evidence.lineOf(Sign.OPENING).isPresent() ? judgement.beforeBody() : judgement;
    }

    private Judgement byStatus(int code, RunRecord run, Evidence evidence, boolean worked) {
        int status = pytestStatus != null && pytestStatus > 1 ? pytestStatus : code;
        if (status == 0 && !plugin) {
            return summary.nothingRan()
                    .map(line -> Judgement.of(Verdict.SKIP, line))
                    .orElseGet(evidence::ofSuccess);
        }
        if (status == 0) {
            return pytestStatus == null && run.inBody()
                    ? evidence.ofFailure(worked)
                            .orElseGet(() -> Judgement.of(Verdict.ERROR, evidence.withLastLine("pytest died")))
                    : evidence.ofBoard(worked)
                            .orElseGet(() ->
                                    Judgement.of(Verdict.SKIP, evidence.withLastLine("pytest ran no test to its end")));
        }
        if (status == 125) {
            return Judgement.of(Verdict.SKIP, evidence.withLastLine("exit code 125"));
        }
        boolean pytestGaveUp =
                status >= 2 && status <= 5 && (plugin ? pytestStatus == null || pytestStatus > 1 : looksLikePytest);
        if (pytestGaveUp || status == 126 || status == 127 || (status == 2 && noScript)) {
            String what = pytestGaveUp ? Result.NOT_RUN : Result.NOT_STARTED;
            String cause = evidence.cause();
            return evidence.ofBoard(worked)
                    .orElseGet(() -> Judgement.fault(Outcome.HOST_FAULT, what + status + "): " + cause));
        }
        String what = status > 128 && status < 160 ? "killed by signal " + (status - 128) : "exit code " + status;
        return evidence.ofFailure(worked).orElseGet(() -> Judgement.of(Verdict.ERROR, evidence.withLastLine(what)));
    }
}
