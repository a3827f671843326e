package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Adds a second delay to a finding's, at each other site in turn, on the board that confirmed it. One that ends the failure is the race's other side. */
public final class CureSearch {
    private static final double CURED_BELOW = 1e-3;
    private static final int MOST_RUNS = 200;

    /** Each site that does not cure a hang costs a reset. */
    private static final int MOST_SITES_FOR_A_HANG = 24;

    private final Series series;
    private final Symptom symptom;
    private final CheckResult failing;
    private final Control control;
    private final List<NamedDelay> seconds;
    private final Tally[] tallies;
    private final int[] units;
    private final BitSet open = new BitSet();
    private final BitSet cured = new BitSet();

    /** One unit. {@code number} counts those of its subject. */
    public record Try(String subject, int number, List<NamedDelay> delays, int runs) {}

    /** {@code seconds} has the likeliest first. */
    CureSearch(Series series, Symptom symptom, CheckResult failing, Control control, List<NamedDelay> seconds) {
        this.series = series;
        this.symptom = symptom;
        this.failing = failing;
        this.control = control;
        this.seconds = seconds.subList(
                0, symptom == Symptom.HANG ? Math.min(seconds.size(), MOST_SITES_FOR_A_HANG) : seconds.size());
        tallies = new Tally[this.seconds.size()];
        Arrays.fill(tallies, Tally.NONE);
        units = new int[tallies.length];
        open.set(0, tallies.length);
    }

    public String board() {
        return failing.board();
    }

    public Control control() {
        return control;
    }

    private String prefix() {
        return series.id(failing.count()) + "~" + Json.word(symptom) + "~cure";
    }

    private double rate() {
        return symptom.rate(failing.runs()).value();
    }

    /** A site first gets the runs in which one failure is due, and then three times what it has had. */
    public Stream<Try> next() {
        return open.stream()
                .mapToObj(site -> new Try(
                        prefix() + site,
                        units[site],
                        List.of(series.delay().times(failing.count()), seconds.get(site)),
                        Math.min(MOST_RUNS / 2, Math.max((int) Math.ceil(1 / rate()), 3 * tallies[site].runs()))));
    }

    void observe(String subject, UnitReading reading) {
        if (!subject.startsWith(prefix())) {
            return;
        }
        int site = Integer.parseInt(subject.substring(prefix().length()));
        units[site]++;
        Tally tally = tallies[site].plus(reading.tally());
        tallies[site] = tally;
        cured.set(site, tally.failureRate() < rate() / 4 && symptom.chance(failing.runs(), tally) < CURED_BELOW);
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
