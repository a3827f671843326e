package dev.ttfleet.common.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * How far a job has come.
 *
 * @param total the present estimate, which may change
 * @param noun what is counted, in the plural: "points"
 * @param stage a few words on what it is doing: "math, 2 of 5 actors"
 * @param findings one line each, as they are confirmed
 * @param plan lines that say what it has found to do, for a job that learns that as it starts
 */
public record Progress(
        long done,
        long total,
        String noun,
        String stage,
        List<String> findings,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> plan) {
    public Progress {
        findings = List.copyOf(findings);
        plan = List.copyOf(plan);
    }

    public Progress(long done, long total, String noun, String stage, List<String> findings) {
        this(done, total, noun, stage, findings, List.of());
    }

    public Progress withPlan(List<String> lines) {
        return new Progress(done, total, noun, stage, findings, lines);
    }
}
