package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one grid tries on each live finding once it is confirmed: plain NOPs, and second delays that cure it. */
public final class Explanations {
    private final SweepPlan plan;

    private final String arch;
    private final List<HookTable> tables;
    private final Function<Series, Control> compiledControl;
    private final List<FindingEvidence> findings = new ArrayList<>();

    /** {@code compiledControl} gives what a series' compiled points are compared with. */
    public Explanations(
            SweepPlan plan, String arch, List<HookTable> tables, Function<Series, Control> compiledControl) {

        this.tables = tables;
        this.plan = plan;

        this.arch = arch;
        this.compiledControl = compiledControl;
    }

    /** Takes a finding that is new. {@code runs} says whether a hook's site is known to run, or may. */
    public void begin(SeriesFindings lane, FindingEvidence finding, Predicate<NamedDelay> runs) {
        Series series = lane.lane().series();
        CheckResult first = Objects.requireNonNull(
                finding.at(finding.firstConfirmed().point().count()));
        Symptom symptom = finding.symptom();
        HookTable own = lane.control().table();
        if (own != null) {
            finding.plain = new PlainTrial(series, symptom, first, compiledControl.apply(series.as(Delays.COMPILED)));
            if (series.with() == null && symptom != Symptom.MASKING) {
                seekCures(series, finding, first, own, runs);
            }
        }
        findings.add(finding);
    }

    /** Each site that does not cure a hang costs a reset, so a hang is tried only within its own table. */
    private void seekCures(
            Series series, FindingEvidence finding, CheckResult first, HookTable own, Predicate<NamedDelay> runs) {
        NamedDelay delay = series.delay();
        var sites = new HashSet<List<String>>(List.of(List.of(delay.actor(), delay.position())));
        Stream<HookTable> others = tables.stream()
                .filter(it -> !it.equals(own) && finding.symptom() != Symptom.HANG)
                .map(it -> it.with(Stream.concat(it.hooks().stream(), Stream.of(delay.hook()))
                        .toList()));
        for (HookTable table : Stream.concat(Stream.of(own), others).toList()) {
            List<NamedDelay> seconds = table.hooks().stream()
                    .filter(it -> runs.test(it) && sites.add(List.of(it.actor(), it.position())))
                    .sorted(Comparator.comparing(it -> it.position().equals(Site.START)))
                    .map(it -> it.times(Math.min(plan.cureCount(), table.capacity())))
                    .toList();
            finding.cures.add(new CureSearch(series, finding.symptom(), first, table, finding.cures.size(), seconds));
        }
    }

    public static boolean owns(String subject) {
        return subject.contains("~");
    }

    public void observe(String subject, String board, UnitReading reading) {
        for (FindingEvidence finding : findings) {
            if (finding.plain != null) {
                finding.plain.observe(subject, board, reading, arch);
            }
            finding.cures.forEach(it -> it.observe(subject, reading));
        }
    }

    public void baselineGrew() {
        plainTrials().forEach(it -> it.judge(arch));
    }

    /** Those that have not ended. */
    public List<PlainTrial> plainTrials() {
        return findings.stream()
                .filter(FindingEvidence::awaitsPlain)
                .flatMap(it -> Stream.ofNullable(it.plain))
                .toList();
    }

    /** One for each finding at a time, as each table needs its own process. */
    public Stream<CureSearch> cureSearches() {
        return findings.stream()
                .flatMap(it ->
                        it.cures.stream().filter(search -> !search.isDone()).limit(1));
    }

    /** Whether any finding shows with plain NOPs. A masking one does not count, as idle hooks may have caused what it masks. */
    public boolean anyShowsPlain() {
        return findings.stream().anyMatch(it -> it.symptom() != Symptom.MASKING && it.showsPlain());
    }
}
