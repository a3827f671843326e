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
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one grid tries on each finding once it is confirmed: plain NOPs for a live one, and second delays that cure it. */
public final class Explanations {
    private final SweepPlan plan;
    private final SourceVersion version;
    private final String arch;
    private final List<HookTable> tables;
    private final Function<Series, Control> compiledControl;
    private final List<FindingEvidence> findings = new ArrayList<>();

    /** {@code compiledControl} gives what a series' compiled points are compared with. */
    public Explanations(
            SweepPlan plan,
            SourceVersion version,
            String arch,
            List<HookTable> tables,
            Function<Series, Control> compiledControl) {
        this.tables = tables;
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
        if (version.hooks() instanceof AutoHooks hooks && series.with() == null && symptom != Symptom.MASKING) {
            var sites = new HashSet<List<String>>(
                    List.of(List.of(series.delay().actor(), series.delay().position())));
            for (Optional<HookTable> table : ways(lane.control().table(), series.delay(), symptom)) {
                int count = Math.min(
                        plan.cureCount(), table.map(HookTable::capacity).orElse(Integer.MAX_VALUE));
                List<NamedDelay> seconds = table.map(HookTable::hooks).orElseGet(hooks::delays).stream()
                        .filter(it -> runs.test(it) && sites.add(List.of(it.actor(), it.position())))
                        .sorted(Comparator.comparing(
                                        (NamedDelay it) -> it.position().equals(Site.START))
                                .thenComparing(hooks::priority))
                        .map(it -> series.delay().unit() == null
                                ? it.times(count)
                                : it.in(series.delay().unit()).times(first.count() * 5 / 4))
                        .toList();
                finding.cures.add(
                        new CureSearch(series, symptom, first, table.orElse(null), finding.cures.size(), seconds));
            }
        }
        findings.add(finding);
    }

    /**
     * The tables in which to seek cures, each with the finding's own hook; an empty one stands for compiled delays. Each site that
     * does not cure a hang costs a reset, so a hang gets only its own table.
     */
    private List<Optional<HookTable>> ways(@Nullable HookTable own, NamedDelay delay, Symptom symptom) {
        if (own == null) {
            return symptom == Symptom.HANG ? List.of() : List.of(Optional.empty());
        }
        Stream<HookTable> others = tables.stream()
                .filter(it -> !it.equals(own) && symptom != Symptom.HANG)
                .map(it -> it.with(Stream.concat(it.hooks().stream(), Stream.of(delay.hook()))
                        .toList()));
        return Stream.concat(Stream.of(own), others).map(Optional::of).toList();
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
