package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Result;
import java.time.Duration;

/** Hears of events as the core decides them: on its thread, before the commit. It must be quick and must not throw. */
public interface Watcher {
    /** A job has been given its first build or unit. */
    default void jobStarted(Duration waited) {}

    default void jobEnded(JobStatus job) {}

    /** A job needs a tree on a host for the first time; {@code ready} says whether the host has it already. */
    default void treeNeeded(boolean ready) {}

    default void buildEnded(Result result) {}

    /** Any attempt at a unit, whether it counts or not. */
    default void unitEnded(String kind, Result result) {}

    default void quarantined(BoardView board) {}
}
