package dev.ttfleet.agent.board.discovery;

import dev.ttfleet.agent.board.state.Card;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Notices a chip whose heartbeat has stopped, or stays unreadable. For one thread. */
public final class Heartbeats {
    private static final Duration PERIOD = Duration.ofSeconds(2);
    /** Counted in readings and not in time, so that an agent that was frozen blames no board. */
    private static final int STILL_READINGS = 10;

    private record Reading(String value, Instant at, int repeats) {}

    private final Sysfs sysfs;
    private final Map<String, Reading> last = new HashMap<>();

    Heartbeats(Sysfs sysfs) {
        this.sysfs = sysfs;
    }

    /** What is wrong with a chip. It is read only if its last reading is old. */
    Optional<String> fault(Card card, String pci, Instant now) {
        Reading before = last.get(pci);
        if (before == null
                || before.repeats() >= STILL_READINGS
                || !now.isBefore(before.at().plus(PERIOD))) {
            String value = sysfs.heartbeat(pci).orElse("");
            int repeats = before != null && value.equals(before.value()) && sysfs.owes(card, pci, "tt_heartbeat")
                    ? before.repeats() + 1
                    : 0;
            before = new Reading(value, now, repeats);
            last.put(pci, before);
        }
        if (sysfs.offBus(pci)) {
            return Optional.of(offBus(pci));
        }
        return before.repeats() >= STILL_READINGS ? Optional.of(stopped(pci)) : Optional.empty();
    }

    public static String offBus(String pci) {
        return "the chip at " + pci + " is off the bus (it reads as all ones)";
    }

    public static String stopped(String pci) {
        return "the chip at " + pci + " has no heartbeat";
    }
}
