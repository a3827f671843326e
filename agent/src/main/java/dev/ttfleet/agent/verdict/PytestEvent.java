package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Run;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A line of the file that the pytest plugin appends to.
 *
 * @param event {@code start}, {@code collect} (a module that could not be collected), {@code begin} (of a run), {@code phase} (a test's setup, call or teardown), {@code ask} (whether to go on after an exception), {@code run} (its end),
 *     {@code unjudged} (a run of the plugin's own), {@code idle} (a step's end), {@code unfit} (why steps cannot work) or {@code finish}
 * @param run counted from 1 in each pytest session
 * @param test the node id, in a phase
 * @param slow whether the process had the slow-dispatch variable
 * @param status pytest's exit status
 * @param part which of the run's marked parts of the output a phase printed
 * @param words what a run read back of its step
 */
public record PytestEvent(
        String event,
        long pid,
        int run,
        @Nullable String test,
        @Nullable String when,
        @Nullable String outcome,
        @Nullable String message,
        @Nullable String output,
        boolean slow,
        double seconds,
        int status,
        int part,
        Map<Integer, Long> words,
        Run.@Nullable Digest digest) {}
