package dev.ttfleet.common.api;

import java.util.List;

/**
 * How far a job has come.
 *
 * @param total the present estimate, which may change
 * @param noun what is counted, in the plural: "points"
 * @param stage a few words on what it is doing: "math, 2 of 5 actors"
 * @param findings one line each, as they are confirmed
 */
public record Progress(long done, long total, String noun, String stage, List<String> findings) {
    public Progress {
        findings = List.copyOf(findings);
    }
}
