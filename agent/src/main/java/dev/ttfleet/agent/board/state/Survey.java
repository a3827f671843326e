package dev.ttfleet.agent.board.state;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One look at all of a host's boards.
 *
 * @param began no sighting is older than this
 * @param vitals by board id
 * @param resetObstacles by board id, why this agent must never reset it
 */
public record Survey(
        Instant began, List<Sighting> sightings, Map<String, Vitals> vitals, Map<String, String> resetObstacles) {

    /** See {@link dev.ttfleet.common.link.BoardReading}. */
    public record Vitals(
            @Nullable Double temperature, @Nullable Integer clockMhz, List<Integer> nodes) {
        static final Vitals UNKNOWN = new Vitals(null, null, List.of());
    }

    /**
     * What the driver shows of one board.
     *
     * @param present whether all its chips have a device node
     * @param fault what is wrong with a board that is present, such as a heartbeat that has stopped
     * @param holders the pids that have it open; 0 stands for any outside the agent's pid namespace
     * @param lockedOut why this agent does not have the board's lock
     */
    public record Sighting(
            Card card,
            boolean present,
            @Nullable String fault,
            Set<Long> holders,
            @Nullable String lockedOut) {}

    /** As in "pid 12, pid 345". */
    public static String holderNames(Collection<Long> pids) {
        return pids.stream()
                .sorted()
                .map(pid -> pid == 0 ? "a process in another pid namespace" : "pid " + pid)
                .collect(Collectors.joining(", "));
    }
}
