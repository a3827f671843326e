package dev.ttfleet.coordinator.sweep.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Points that differ only in their count.
 *
 * @param name a point's id is this, a colon and its count
 * @param delay at count 0
 * @param with a second delay, the same at every point
 * @param escalation the step that it belongs to; null for the job's own counts
 * @param counts ascending
 * @param live whether its counts are set in L1; its name then ends in {@link #LIVE}
 */
public record Series(
        String name,
        @Nullable String ref,
        NamedDelay delay,
        @Nullable NamedDelay with,
        @Nullable Escalation escalation,
        List<Integer> counts,
        boolean live) {

    public static final String LIVE = ":live";

    public static Series of(
            SourceVersion version,
            NamedDelay delay,
            @Nullable NamedDelay with,
            @Nullable Escalation escalation,
            List<Integer> counts) {
        String second = with == null ? "" : new PointId(with.name(), with.count(), null) + "+";
        return new Series(
                version.prefix() + second + delay.name(), version.ref(), delay, with, escalation, counts, false);
    }

    /** The same delays, measured the one way or the other. */
    public Series as(Delays way) {
        String plain = live ? name.substring(0, name.length() - LIVE.length()) : name;
        return new Series(
                way == Delays.LIVE ? plain + LIVE : plain, ref, delay, with, escalation, counts, way == Delays.LIVE);
    }

    public Delays delays() {
        return live ? Delays.LIVE : Delays.COMPILED;
    }

    public String id(int count) {
        return new PointId(name, count, null).toString();
    }

    public List<NamedDelay> delaysAt(int count) {
        return with == null ? List.of(delay.times(count)) : List.of(delay.times(count), with);
    }

    /** The delays of what its points are compared with: none, or a core's guard with no NOPs behind it. */
    public List<NamedDelay> control() {
        return delay.core() == null || live ? List.of() : List.of(delay);
    }

    /** The position and its further axes in words: "start (risc_nop, with pack at start: 7)". */
    public String place() {
        var details = new ArrayList<>(delay.details());
        if (with != null) {
            details.add("with " + with.actor() + " at " + with.position() + ": " + with.count());
        }
        if (live) {
            details.add("live");
        }
        if (ref != null) {
            details.add("on " + ref);
        }
        return delay.position() + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
    }

    public String title() {
        return delay.actor() + " at " + place();
    }
}
