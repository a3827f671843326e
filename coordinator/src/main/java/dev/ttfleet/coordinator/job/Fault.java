package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Outcome;
import java.util.List;

/** An attempt at a unit that has no result yet, which failed through no fault of the test. */
public record Fault(String unit, String host, List<String> boards, Outcome outcome, String reason, AttemptId id) {}
