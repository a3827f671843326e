package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import java.util.Objects;

/**
 * A place where one actor can be delayed.
 *
 * @param name unique within the actor and safe in a shell: {@code start}, or {@code FILE:FUNCTION:CALL}, with {@code
 *     :2} and so on for a later occurrence
 * @param line the call's, from 1
 * @param from the byte offset at which the statement starts
 * @param to the byte offset just past the statement
 * @param braces whether the statement and its hook need braces round them
 * @param priority when it is swept
 * @param placements those of the job's placements that are possible here, at least one. A start has only {@code
 *     after}, whatever the job asks
 */
public record Site(
        String name,
        String file,
        int line,
        int from,
        int to,
        boolean braces,
        Priority priority,
        List<Placement> placements) {
    public static final String START = "start";

    /** In the order in which sites are swept. */
    public enum Priority {
        /** The start, and the handshakes that the perturbation method names. */
        ANCHOR,
        ORDINARY,
        /** Configuration that is written while the kernel starts up. */
        START_UP
    }

    public Site {
        priority = Objects.requireNonNullElse(priority, Priority.ORDINARY);
        placements = List.copyOf(placements);
    }

    public Site with(List<Placement> fewer) {
        return new Site(name, file, line, from, to, braces, priority, fewer);
    }
}
