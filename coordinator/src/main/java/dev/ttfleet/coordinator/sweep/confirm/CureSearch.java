package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Adds a second delay to a finding's, at each other site of one table in turn, on the board that confirmed it. One that ends
 * the failure is the race's other side. */
public final class CureSearch {
    private static final double CURED_BELOW = 1e-3;
    private static final int MOST_RUNS = 200;
    private static final int LEAST_FAILURES_ALONE = 3;

    private final Series series;
    private final Symptom symptom;
    private final CheckResult failing;
    private final HookTable table;
    private final String prefix;
    private final List<NamedDelay> seconds;
    private final Tally[] tallies;
    private final int[] units;
    private final BitSet open = new BitSet();
    private final BitSet cured = new BitSet();
    private final boolean sharesFindingsProcess;
    private boolean proven;
    private boolean hidden;

    /** The runs with the first delay alone, and these hooks. */
    private Tally alone;

    /** One unit. {@code number} counts those of its subject. */
    public record Try(String subject, int number, List<NamedDelay> delays, int runs) {}

    /**
     * Starts with every site open.
     *
     * @param number 0 if the finding was confirmed with this table. Any other's idle hooks may hide it, so that is tried first
     */
    CureSearch(
            Series series,
            Symptom symptom,
            CheckResult failing,
            HookTable table,
            int number,
            List<NamedDelay> seconds) {
        this.series = series;
        this.symptom = symptom;
        this.failing = failing;
        this.alone = failing.runs();
        this.table = table;
        this.seconds = seconds;
        prefix = series.id(failing.count()) + "~" + Json.word(symptom) + "~cure" + number + ".";
        proven = number == 0;
        sharesFindingsProcess = proven;
        tallies = new Tally[this.seconds.size()];
        Arrays.fill(tallies, Tally.NONE);
        units = new int[tallies.length];
        open.set(0, tallies.length);
    }

    public String board() {
        return failing.board();
    }

    public HookTable table() {
        return table;
    }

    public boolean sharesFindingsProcess() {
        return sharesFindingsProcess;
    }

    boolean isDone() {
        return hidden || open.isEmpty();
    }

    private double rate() {
        return symptom.rate(alone).value();
    }

    /** A site first gets the runs in which one failure is due, and then three times what it has had. */
    public Stream<Try> next() {
        NamedDelay first = series.delay().times(failing.count());
        if (!proven) {
            return Stream.of(new Try(prefix + "alone", 0, List.of(first), (int) Math.ceil(8 / rate())));
        }

        return open.stream()
                .mapToObj(site -> new Try(
                        prefix + site,
                        units[site],
                        List.of(first, seconds.get(site)),
                        Math.min(MOST_RUNS / 2, Math.max((int) Math.ceil(1 / rate()), 3 * tallies[site].runs()))));
    }

    void observe(String subject, UnitReading reading) {
        if (!subject.startsWith(prefix)) {
            return;
        }
        if (!proven) {
            alone = reading.tally();
            proven = symptom.in(alone) >= LEAST_FAILURES_ALONE;
            hidden = !proven;
            return;
        }
        int site = Integer.parseInt(subject.substring(prefix.length()));
        units[site]++;
        Tally tally = tallies[site].plus(reading.tally());
        tallies[site] = tally;
        cured.set(site, tally.failureRate() < rate() / 4 && symptom.chance(alone, tally) < CURED_BELOW);
        if (cured.get(site)
                || reading.trouble() != null
                || tally.failureRate() >= rate() / 2
                || tally.runs() >= MOST_RUNS) {
            open.clear(site);
        }
    }

    List<NamedDelay> found() {
        return cured.stream().mapToObj(seconds::get).toList();
    }

    int tried() {
        return tallies.length - open.cardinality();
    }
}
