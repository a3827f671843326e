package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Verdict;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known of a test's process as a whole, and what its exit status means in that light. */
final class ProcessEnd {
    private static final Pattern ALL_SKIPPED =
            Pattern.compile("(=+ )?\\d+ (skipped|xfailed)(, \\d+ (xfailed|deselected|warnings?))* in [\\d.]+s.*");

    private boolean plugin;
    private boolean importFailed;
    private boolean looksLikePytest;
    private @Nullable Integer pytestStatus;
    private @Nullable String skippedSummary;

    void line(String line) {
        importFailed |= line.contains("Error importing plugin \"" + PytestPlugin.MODULE);
        looksLikePytest |= line.contains("= test session starts =")
                || line.startsWith("ERROR: usage: ")
                || line.contains("no tests ran in ");
        if (line.contains("ed") && ALL_SKIPPED.matcher(line).matches()) {
            skippedSummary = line;
        }
    }

    void event(PytestEvent event) {
        plugin = true;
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
    Judgement judge(int code, Evidence evidence, boolean worked) {
        int status = pytestStatus != null && pytestStatus > 1 ? pytestStatus : code;
        if (status == 0) {
            if (plugin) {
                return Judgement.of(Verdict.SKIP, evidence.withLastLine("pytest ran no test to its end"));
            }
            return skippedSummary != null
                    ? Judgement.of(Verdict.SKIP, Evidence.shorten(skippedSummary))
                    : evidence.ofSuccess();
        }
        if (status == 125) {
            return Judgement.of(Verdict.SKIP, evidence.withLastLine("exit code 125"));
        }
        boolean pytestGaveUp =
                status >= 2 && status <= 5 && (plugin ? pytestStatus == null || pytestStatus > 1 : looksLikePytest);
        if (pytestGaveUp || status == 126 || status == 127) {
            String what = pytestGaveUp
                    ? "pytest could not run the tests (exit code "
                    : "the command could not be started (exit code ";
            String cause = evidence.cause();
            return evidence.ofBoard(worked)
                    .orElseGet(() -> Judgement.fault(Outcome.HOST_FAULT, what + status + "): " + cause));
        }
        String what = status > 128 && status < 160 ? "killed by signal " + (status - 128) : "exit code " + status;
        return evidence.ofFailure(worked).orElseGet(() -> Judgement.of(Verdict.ERROR, evidence.withLastLine(what)));
    }
}
