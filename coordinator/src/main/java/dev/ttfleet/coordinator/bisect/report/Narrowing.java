package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Phase;
import java.util.List;

/** A running bisect's progress: how far the range has shrunk. */
public final class Narrowing {
    private Narrowing() {}

    public static Progress of(LevelSnapshot findings) {
        int done = findings.probes().size();
        List<Integer> suspects = findings.belief().suspects();
        // Typical numbers of probes for one halving of the range; they only serve the estimate of what is to come.
        int perHalving = switch (findings.rules().method()) {
            case PLAIN -> 2;
            case CALIBRATED -> 7;
            case FLAKY -> 20;
        };
        int halvings = Integer.SIZE - Integer.numberOfLeadingZeros(suspects.size());
        int ahead = findings.answer() == null ? perHalving * Math.max(1, halvings) : 0;
        return new Progress(done, (long) done + ahead, "probes", stage(findings), Warnings.of(findings));
    }

    static String stage(LevelSnapshot findings) {
        CommitGraph history = findings.history();
        List<Integer> suspects = findings.belief().suspects();
        if (suspects.isEmpty() || findings.candidateNodes().isEmpty()) {
            return findings.answer() == null ? "checking the ends" : "no commit left";
        }
        int all = history.graph().size() - history.graph().first();
        String last = history.shortId(suspects.get(suspects.size() - 1));
        if (findings.answer() == null && findings.phase() == Phase.CONFIRM) {
            return (suspects.size() == 1 ? "likely culprit " : "likely up to ") + last
                    + "; confirming from clean builds";
        }
        return (findings.answer() == null && findings.phase() == Phase.CLEAN_SEARCH ? "with clean builds, " : "")
                + suspects.size() + " of " + Nouns.count(all, "commit") + " left: "
                + (suspects.size() == 1 ? last : history.shortId(suspects.get(0)) + " to " + last);
    }
}
