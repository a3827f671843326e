package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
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
import org.jspecify.annotations.Nullable;

/** What one grid tries on each finding once it is confirmed: plain NOPs for a live one, and second delays that cure it. */
public final class Explanations {
    private final SweepPlan plan;
    private final SourceVersion version;
    private final String arch;
    private final Function<Series, Control> compiledControl;
    private final List<FindingEvidence> findings = new ArrayList<>();

    /** {@code compiledControl} gives what a series' compiled points are compared with. */
    public Explanations(SweepPlan plan, SourceVersion version, String arch, Function<Series, Control> compiledControl) {
        this.plan = plan;
        this.version = version;
        this.arch = arch;
        this.compiledControl = compiledControl;
    }

    /** Takes a finding that is new. {@code runs} says whether a hook's site is known to run, or may. */
    public void begin(SeriesFindings lane, FindingEvidence finding, Predicate<NamedDelay> runs) {
        Series series = lane.lane().series();
        CheckResult first = Objects.requireNonNull(
                finding.at(finding.firstConfirmed().point().count()));
        Symptom symptom = finding.symptom();
        if (series.live()) {
            finding.plain = new PlainTrial(series, symptom, first, compiledControl.apply(series.as(Delays.COMPILED)));
        }
        // A compiled hang would cost a process and a reset at every site.
        if (version.hooks() instanceof AutoHooks hooks
                && series.with() == null
                && symptom != Symptom.MASKING
                && (series.live() || symptom != Symptom.HANG)) {
            finding.cures = new CureSearch(
                    series,
                    symptom,
                    first,
                    lane.control(),
                    seconds(hooks, series.delay(), lane.control().table(), runs));
        }
        findings.add(finding);
    }

    /** One for each other site: other actors' first, and their handshakes before the rest. */
    private List<NamedDelay> seconds(
            AutoHooks hooks, NamedDelay first, @Nullable HookTable table, Predicate<NamedDelay> runs) {
        var sites = new HashSet<List<String>>(List.of(List.of(first.actor(), first.position())));
        return (table == null ? hooks.delays() : table.hooks())
                .stream()
                        .filter(it -> runs.test(it) && sites.add(List.of(it.actor(), it.position())))
                        .sorted(Comparator.comparing(
                                        (NamedDelay it) -> it.actor().equals(first.actor()))
                                .thenComparing(it -> it.position().equals(Site.START))
                                .thenComparing(hooks::priority))
                        .map(it -> it.times(
                                table == null ? plan.cureCount() : Math.min(plan.cureCount(), table.capacity())))
                        .toList();
    }

    public static boolean owns(String subject) {
        return subject.contains("~");
    }

    public void observe(String subject, String board, UnitReading reading) {
        for (FindingEvidence finding : findings) {
            if (finding.plain != null) {
                finding.plain.observe(subject, board, reading, arch);
            }
            if (finding.cures != null) {
                finding.cures.observe(subject, reading);
            }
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

    public Stream<CureSearch> cureSearches() {
        return findings.stream().flatMap(it -> Stream.ofNullable(it.cures));
    }

    /** Whether any finding shows with plain NOPs. A masking one does not count, as idle hooks may have caused what it masks. */
    public boolean anyShowsPlain() {
        return findings.stream()
                .anyMatch(it -> it.symptom() != Symptom.MASKING && (it.plain == null || it.plain.confirmed() != null));
    }
}
