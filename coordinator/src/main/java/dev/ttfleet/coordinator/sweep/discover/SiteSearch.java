package dev.ttfleet.coordinator.sweep.discover;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.inject.source.Labels;
import dev.ttfleet.coordinator.sweep.inject.source.SiteFinder;
import dev.ttfleet.coordinator.sweep.inject.source.SourceFiles;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Discovery;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.LiveSetup;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Finds the sites of one version of the source.
 *
 * <pre>
 * RUNNING    a plain run on each architecture shows the kernels and their headers; a lookup scans them
 * LABELLING  a run with labels on each architecture shows which sites are compiled; a lookup drops the others
 * PROBING    runs with live hooks at count 0 show what can be live, unless the job is compiled; a lookup stores that
 * DONE
 * </pre>
 */
public final class SiteSearch {
    private enum Stage {
        RUNNING,
        LABELLING,
        PROBING,
        DONE
    }

    private static final String PLAIN = "kernels";
    private static final String LABELLED = "labels";
    private static final String SCAN = "scan";
    private static final String PROBE = "probe";

    private final SweepPlan plan;
    private final SortedMap<String, FirstRuns> runs = new TreeMap<>();
    private final Map<String, LiveProbes> probed = new HashMap<>();
    private SourceVersion version;
    private Stage stage = Stage.RUNNING;

    public SiteSearch(SweepPlan plan, SourceVersion version) {
        this.plan = plan;
        this.version = version;
    }

    /** A plan with the sites that its job has found so far. */
    public static SweepPlan resolve(SweepPlan plan, Map<String, String> answers) {
        List<SiteSearch> searches =
                plan.versions().stream().map(it -> new SiteSearch(plan, it)).toList();
        searches.forEach(search -> answers.forEach(search::learn));
        return plan.withVersions(searches.stream().map(SiteSearch::version).toList());
    }

    public SourceVersion version() {
        return version;
    }

    public boolean done() {
        return stage == Stage.DONE;
    }

    private AutoHooks hooks() {
        return (AutoHooks) version.hooks();
    }

    private String key(String subject) {
        return version.prefix() + subject;
    }

    /** The key under which it takes the first run on an architecture, which a caller may have made already. */
    public static String firstRunKey(String arch) {
        return PLAIN + "/0/" + arch;
    }

    /** Takes a result if it is this search's. A key is {@code SUBJECT/TRY/ARCH}. */
    public boolean observe(Observation observation) {
        String[] parts = observation.key().split("/", -1);
        if (parts.length == 3 && parts[0].equals(key(PROBE))) {
            probed(parts[2]).add(parts[1], observation.result());
            return true;
        }
        boolean withLabels = parts[0].equals(key(LABELLED));
        if (parts.length < 2 || !(withLabels || parts[0].equals(key(PLAIN)))) {
            return false;
        }
        String arch = parts.length > 2 ? parts[2] : "";
        // An architecture that answers after the scan has no part in it.
        if (stage == Stage.RUNNING || (withLabels && runs.containsKey(arch))) {
            runs.computeIfAbsent(arch, unused -> new FirstRuns()).add(observation.result(), withLabels);
        }
        return true;
    }

    /** {@code boards} has the ids of each architecture's boards. */
    public List<Unit> wanted(Map<String, List<String>> boards) {
        boolean withLabels = stage == Stage.LABELLING;
        var units = new ArrayList<Unit>();
        boards.forEach((arch, ids) -> probesDue(arch)
                .forEach(probe -> units.add(new Unit(
                        key(PROBE) + "/" + probe.name() + "/" + arch,
                        version.tree(),
                        Injection.edits(hooks(), probe.table()),
                        plan.trial().withRuns(LiveProbes.RUNS),
                        boards.size() == 1 ? plan.needs() : plan.needs().among(ids),
                        probe.table().probe()))));
        boards.forEach((arch, ids) -> nextTry(arch)
                .ifPresent(number -> units.add(new Unit(
                        key(withLabels ? LABELLED : PLAIN) + "/" + number + "/" + arch,
                        version.tree(),
                        withLabels ? Labels.edits(hooks().scanned()) : List.of(),
                        plan.trial()
                                .withRuns(withLabels ? plan.trial().runs() : 1)
                                .withCapture(new Capture(Map.of(), false, true, Products.NONE)),
                        boards.size() == 1 ? plan.needs() : plan.needs().among(ids)))));
        return units;
    }

    private LiveProbes probed(String arch) {
        return probed.computeIfAbsent(arch, unused -> new LiveProbes());
    }

    /** Where in L1 live hooks can keep their words. Known once the sites are. */
    public Optional<Long> tableAddress(String arch) {
        return runs.getOrDefault(arch, new FirstRuns())
                .labelledRun()
                .flatMap(it -> Labels.tableAddress(it.compiled().images()));
    }

    private List<LiveProbes.Probe> probes(String arch) {
        return stage != Stage.PROBING
                        || LiveProbes.obstacle(plan, tableAddress(arch)).isPresent()
                ? List.of()
                : probed(arch).probes(plan, hooks(), arch, tableAddress(arch).orElseThrow());
    }

    private List<LiveProbes.Probe> probesDue(String arch) {
        return probes(arch).stream().filter(it -> !probed(arch).hasResult(it)).toList();
    }

    private OptionalInt nextTry(String arch) {
        return stage.compareTo(Stage.PROBING) >= 0
                ? OptionalInt.empty()
                : runs.getOrDefault(arch, new FirstRuns()).nextTry(stage == Stage.LABELLING);
    }

    private boolean ranOn(Set<String> archs) {
        return !archs.isEmpty()
                && archs.stream()
                        .allMatch(arch ->
                                nextTry(arch).isEmpty() && probesDue(arch).isEmpty());
    }

    private boolean lacksKernels() {
        return hooks().scanned().isEmpty()
                && runs.values().stream().allMatch(it -> it.kernels().isEmpty());
    }

    /** Why there is nothing to sweep, once that is certain. */
    public Optional<String> hopeless(Set<String> archs) {
        if (stage != Stage.RUNNING || !ranOn(archs) || !lacksKernels()) {
            return Optional.empty();
        }
        return Optional.of(
                runs.values().stream()
                        .flatMap(it -> it.failure().stream())
                        .findFirst()
                        .map(why -> "Nothing valid ran: " + why)
                        .orElse(
                                "The test left no Inspector list (generated/inspector/kernels.yaml), so its kernels are unknown; list sweep.actors in the job file."));
    }

    /** The next step, once the architectures that the job has now have made their runs. */
    public Optional<Lookup> lookup(Set<String> archs) {
        if (done() || !ranOn(archs) || lacksKernels()) {
            return Optional.empty();
        }
        return Optional.of(stage == Stage.RUNNING ? scan() : stage == Stage.LABELLING ? sift() : live());
    }

    private Lookup live() {
        var live = new TreeMap<String, LiveSetup>();
        for (String arch : runs.keySet()) {
            if (probesDue(arch).isEmpty()) {
                live.put(
                        arch,
                        LiveProbes.obstacle(plan, tableAddress(arch))
                                .map(LiveSetup::none)
                                .orElseGet(() -> probed(arch).setup(probes(arch))));
            }
        }
        Discovery found = Objects.requireNonNull(hooks().discovery());
        var hooks = new AutoHooks(
                hooks().options(),
                hooks().scanned(),
                false,
                new Discovery(found.archs(), found.omitted(), found.gaps(), found.pointTime(), live));
        return new Lookup(key(PROBE), sources -> hooks);
    }

    private Lookup scan() {
        AutoHooks before = hooks();
        Source source = version.tree().source();
        List<String> archs = List.copyOf(runs.keySet());
        List<Compiled.Kernel> listed = runs.values().stream()
                .flatMap(it -> it.kernels().stream())
                .distinct()
                .toList();
        List<Compiled.Image> images =
                runs.values().stream().flatMap(it -> it.images().stream()).toList();
        return new Lookup(key(SCAN), sources -> {
            SourceFiles files = SourceFiles.of(sources, source);
            List<Kernel> actors = before.scanned().isEmpty()
                    ? InspectedKernels.actors(listed, path -> files.read(path).isPresent())
                    : before.scanned().stream().map(ActorSites::kernel).toList();
            var hooks = new AutoHooks(
                    before.options(),
                    SiteFinder.scan(actors, before.options(), images, files),
                    false,
                    new Discovery(archs, List.of(), List.of(), Duration.ZERO, Map.of()));
            if (hooks.delays().isEmpty()) {
                throw new BadInputException(
                        actors.isEmpty()
                                ? "the kernels that the test ran ("
                                        + listed.stream()
                                                .map(Compiled.Kernel::source)
                                                .distinct()
                                                .limit(10)
                                                .collect(Collectors.joining(", "))
                                        + ") have no site in the source; list sweep.actors in the job file"
                                : "sweep.sites leaves no site to sweep; ttfleet sites lists them");
            }
            return hooks;
        });
    }

    /** It needs no source. It is a lookup so that the journal records when the stage ended. */
    private Lookup sift() {
        AutoHooks scanned = hooks();
        List<FirstRuns> compiled =
                runs.values().stream().filter(it -> !it.images().isEmpty()).toList();
        List<Compiled.Image> labelled =
                compiled.stream().allMatch(it -> it.labelledRun().isPresent())
                        ? compiled.stream()
                                .flatMap(it -> it.labelledRun().orElseThrow().compiled().images().stream())
                                .toList()
                        : List.of();
        List<String> archs = Objects.requireNonNull(scanned.discovery()).archs();
        List<String> gaps = gaps();
        Duration pointTime = runs.values().stream()
                .map(it -> it.pointTime(plan.trial().runs()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new Lookup(key(PLAIN), sources -> {
            Labels.Sifted sifted = Labels.sift(scanned.scanned(), labelled);
            var hooks = new AutoHooks(
                    scanned.options(),
                    sifted.actors(),
                    false,
                    new Discovery(archs, sifted.omitted(), gaps, pointTime, Map.of()));
            long points = (long) hooks.delays().size() * plan.counts().size();
            if (points > SweepPlan.MOST_POINTS) {
                throw new BadInputException("the test's kernels make " + points + " points, and a sweep may have "
                        + SweepPlan.MOST_POINTS + "; sweep fewer counts, or choose with sweep.actors or sweep.sites");
            }
            return hooks;
        });
    }

    private List<String> gaps() {
        var gaps = new ArrayList<String>();
        Set<String> swept =
                hooks().scanned().stream().map(it -> it.kernel().file()).collect(Collectors.toSet());
        List<String> unswept = runs.values().stream()
                .flatMap(it -> it.kernels().stream())
                .filter(it -> !InspectedKernels.dispatches(it))
                .map(Compiled.Kernel::source)
                .filter(it -> !swept.contains(it))
                .distinct()
                .toList();
        if (!unswept.isEmpty()) {
            gaps.add(
                    "The test also ran " + Nouns.some(unswept)
                            + ". No delay was tried there: a kernel must be a file of the source, and among sweep.actors if the job lists any.");
        }
        runs.forEach((arch, first) -> first.failure()
                .ifPresent(why -> gaps.add("No first run on " + arch + " passed (" + why
                        + "), so whatever the test would compile after that is not swept.")));
        return gaps;
    }

    /** Takes a lookup's answer if it is this search's. */
    public void learn(String key, String answer) {
        if (key.equals(key(SCAN)) || key.equals(key(PLAIN)) || key.equals(key(PROBE))) {
            version = new SourceVersion(
                    version.ref(),
                    version.tree(),
                    Json.read(answer, AutoHooks.class).interned());
            runs.values().forEach(FirstRuns::forgetSources);
            stage = key.equals(key(SCAN))
                    ? Stage.LABELLING
                    : key.equals(key(PLAIN)) && plan.delays() != Delays.COMPILED ? Stage.PROBING : Stage.DONE;
        }
    }

    public String doing() {
        return stage == Stage.RUNNING
                ? "finding the test's kernels"
                : stage == Stage.LABELLING ? "finding which sites are compiled" : "trying live hooks";
    }
}
