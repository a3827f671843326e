package dev.ttfleet.agent.board.discovery;

import dev.ttfleet.agent.board.state.Survey;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads temperatures and clocks. Each read reaches the chip, so it is done seldom, and only on a sound one. For one thread. */
final class Sensors {
    private static final Duration PERIOD = Duration.ofSeconds(15);

    /** Firmware that is starting up gives zeros and ones, not readings. */
    private static final double HOTTEST = 200;

    private static final int FASTEST = 10_000;

    private record Sample(
            @Nullable Double temperature, @Nullable Integer clock, Instant at) {}

    private final Sysfs sysfs;
    private final CardLocks cardLocks;
    private final Map<String, Sample> last = new HashMap<>();

    Sensors(Sysfs sysfs, CardLocks cardLocks) {
        this.sysfs = sysfs;
        this.cardLocks = cardLocks;
    }

    Survey.Vitals read(Survey.Sighting sighting, Map<String, Integer> nodes, Instant now) {
        List<String> chips = sighting.card().pci();
        boolean sound = sighting.present() && sighting.fault() == null && sighting.lockedOut() == null;
        List<Sample> samples =
                sound ? chips.stream().flatMap(pci -> sample(pci, now).stream()).toList() : List.of();
        return new Survey.Vitals(
                samples.stream()
                        .flatMap(it -> Stream.ofNullable(it.temperature()))
                        .max(Double::compare)
                        .orElse(null),
                samples.stream()
                        .flatMap(it -> Stream.ofNullable(it.clock()))
                        .min(Integer::compare)
                        .orElse(null),
                chips.stream().flatMap(pci -> Stream.ofNullable(nodes.get(pci))).toList());
    }

    private Optional<Sample> sample(String pci, Instant now) {
        Sample before = last.get(pci);
        if (!cardLocks.beingReset(pci)
                && (before == null || !now.isBefore(before.at().plus(PERIOD)))) {
            // The clock comes first: if it shows that the chip has left the bus, nothing more is read.
            Integer clock = number(sysfs.attribute(pci, "tt_aiclk"))
                    .filter(mhz -> mhz > 0 && mhz < FASTEST)
                    .orElse(null);
            Double temperature = number(sysfs.sensor(pci, "temp1_input"))
                    .map(thousandths -> Math.round(thousandths / 100.0) / 10.0)
                    .filter(degrees -> degrees > 0 && degrees < HOTTEST)
                    .orElse(null);
            last.put(pci, new Sample(temperature, clock, now));
        }
        return Optional.ofNullable(last.get(pci));
    }

    private static Optional<Integer> number(Optional<String> text) {
        return text.filter(it -> it.matches("\\d{1,9}")).map(Integer::valueOf);
    }
}
