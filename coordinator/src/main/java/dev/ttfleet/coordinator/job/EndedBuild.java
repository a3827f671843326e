package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Result;

/** A build that has ended. */
public record EndedBuild(AttemptId id, String treeKey, String host, Result result) {}
