package dev.ttfleet.cli.simulation;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** The simulation's clock, its source of chance, and the events that are still to come. */
final class Timeline {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final boolean TRACE = Boolean.getBoolean("simulation.trace");

    private record Event(long micros, long order, Runnable action) {}

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::micros).thenComparingLong(Event::order));
    private final SortedMap<String, Long> counts = new TreeMap<>();
    private final SplittableRandom random;
    private long micros;
    private long order;
    private long history;

    Timeline(long seed) {
        random = new SplittableRandom(seed);
    }

    Instant now() {
        return START.plusNanos(micros * 1000);
    }

    long millis() {
        return micros / 1000;
    }

    /** Events with equal delays keep their order. */
    void after(long delayMillis, Runnable action) {
        events.add(new Event(micros + delayMillis * 1000, order++, action));
    }

    void step() {
        Event event = events.remove();
        // Time moves with each event, as a real clock does.
        micros = Math.max(micros + 1, event.micros());
        event.action().run();
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Counts something that happened, so that a test can see that the faults were really met. */
    void note(String kind, Object detail) {
        counts.merge(kind, 1L, Long::sum);
        history = 31 * history + kind.hashCode() + micros;
        trace(kind, detail);
    }

    void trace(String kind, Object detail) {
        if (TRACE) {
            System.out.println(millis() + " " + kind + " " + detail);
        }
    }

    SortedMap<String, Long> counts() {
        return counts;
    }

    /** Equal for two runs in which the same things happened at the same times. */
    long history() {
        return history;
    }
}
