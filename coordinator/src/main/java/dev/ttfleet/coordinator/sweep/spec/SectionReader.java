package dev.ttfleet.coordinator.sweep.spec;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.inject.source.SiteFinder;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Escalations;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Reductions;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job file's {@code sweep} section into a plan. */
public final class SectionReader {

    private static final int DEFAULT_MAX_HANGS = 8;
    private static final List<Integer> DEFAULT_COUNTS =
            IntStream.rangeClosed(1, 100).boxed().toList();

    /** A suite has no escalations, and a missing wait often shows only once a whole tile's work fits into the delay. */
    private static final List<Integer> SUITE_COUNTS =
            Stream.concat(DEFAULT_COUNTS.stream(), Stream.of(200, 400, 800)).toList();

    private static final List<String> KEYS = List.of(
            "counts",
            "max_hangs",
            "hooks",
            "delays",
            "actors",
            "escalate",
            "max_pairs",
            "cores",
            "stop",
            "fast_dispatch_control",
            "refs",
            "minimize",
            "budget");

    private enum HookMode {
        AUTO,
        MANUAL
    }

    private enum Stop {
        NEVER,
        FIRST_FINDING
    }

    private final JobSpec spec;
    private final Value section;
    private final Sources sources;

    public SectionReader(JobSpec spec, Value section, Sources sources) {
        this.spec = spec;
        this.section = check(section);
        this.sources = sources;
    }

    /** Refuses the slips that need no source to see. */
    public static Value check(Value section) {
        section.only(Stream.of(KEYS, SiteOptions.KEYS, SuiteReader.KEYS)
                .flatMap(List::stream)
                .toArray(String[]::new));
        section.optional("counts").ifPresent(Counts::read);
        section.optional("budget").ifPresent(Value::duration);
        SuiteReader.check(section);
        return section;
    }

    public SweepPlan plan() {
        List<Integer> counts = section.optional("counts")
                .map(Counts::read)
                .orElse(section.optional("each").isPresent() ? SUITE_COUNTS : DEFAULT_COUNTS);
        int maxHangs = section.optional("max_hangs")
                .map(it -> it.integer(1, Counts.LARGEST))
                .orElse(DEFAULT_MAX_HANGS);
        boolean stop =
                section.optional("stop").map(it -> it.choice(Stop.class)).orElse(Stop.NEVER) == Stop.FIRST_FINDING;
        List<SourceVersion> versions = versions();
        Source source = versions.get(0).tree().source();
        Reductions reductions = section.optional("minimize")
                .map(it -> ReductionsReader.read(
                        it.only("parameters", "patches"), spec.trial().env(), path -> sources.read(source, path)))
                .orElse(Reductions.NONE);
        var plan = new SweepPlan(
                spec.name(),
                versions,
                spec.trial().withEnv(reductions.startingValues()),
                spec.needs(),
                counts,
                maxHangs,
                EscalationsReader.read(section, "escalate", versions, Escalations.NONE),
                stop,
                fastDispatchControl(),
                reductions,
                null,
                section.optional("delays").map(it -> it.choice(Delays.class)).orElse(Delays.AUTO),
                section.optional("budget").map(Value::duration).orElse(null),
                SuiteReader.read(section, source, sources).orElse(null));
        checkSize(plan, section.optional("counts").orElse(section));
        return plan;
    }

    public static void checkSize(SweepPlan plan, Value where) {
        Escalations escalations = plan.escalations();
        long points = plan.points()
                * (escalations.steps().contains(Escalation.CORES)
                        ? 1 + escalations.cores().size()
                        : 1);
        if (points > SweepPlan.MOST_POINTS) {
            throw where.refuse("makes " + points + " points, and a sweep may have " + SweepPlan.MOST_POINTS
                    + "; sweep fewer counts, positions or cores");
        }
    }

    private boolean fastDispatchControl() {
        boolean wanted =
                section.optional("fast_dispatch_control").map(Value::flag).orElse(false);
        if (wanted && spec.trial().dispatch() == Trial.Dispatch.FAST) {
            throw section.required("fast_dispatch_control")
                    .refuse("compares with slow dispatch, but test.dispatch is fast; remove one of them");
        }
        return wanted;
    }

    private List<SourceVersion> versions() {
        Optional<Value> refs = section.optional("refs");
        if (refs.isEmpty()) {
            return List.of(version(null, spec.tree()));
        }
        Checkout checkout = spec.tree().source().checkout();
        List<String> names = refs.get().list().stream().map(Value::text).toList();
        if (checkout == null) {
            throw refs.get().refuse("needs source.repo; a tree on the hosts has no refs");
        }
        if (names.size() != 2 || NamedDelay.safe(names.get(0)).equals(NamedDelay.safe(names.get(1)))) {
            throw refs.get().refuse("must name two different refs: the old one that fails, and then the fix");
        }
        var versions = new ArrayList<SourceVersion>();
        for (Value ref : refs.get().list()) {
            versions.add(version(
                    ref.text(),
                    new Tree(
                            spec.tree().source().at(freeze(checkout, ref)),
                            spec.tree().build())));
        }
        return versions;
    }

    private Checkout freeze(Checkout sibling, Value ref) {
        try {
            return sources.freeze(sibling, ref.text());
        } catch (SourceException e) {
            throw ref.refuse("cannot be used: " + e.getMessage());
        }
    }

    private SourceVersion version(@Nullable String ref, Tree tree) {
        Function<String, Optional<byte[]>> files = path -> sources.read(tree.source(), path);

        if (section.optional("hooks").map(it -> it.choice(HookMode.class)).orElse(HookMode.AUTO) == HookMode.MANUAL) {
            for (String key : SiteOptions.KEYS) {
                if (!key.equals("include_dirs") && section.optional(key).isPresent()) {
                    throw section.required(key)
                            .refuse("applies only to hooks: auto; hand-placed hooks are run as they are written");
                }
            }
            return new SourceVersion(ref, tree, new ActorsReader(section.required("actors")).manualHooks(files));
        }
        SiteOptions options = OptionsReader.read(section);
        Optional<Value> actors = section.optional("actors");
        if (actors.isEmpty()) {
            return new SourceVersion(ref, tree, new AutoHooks(options, List.of(), false, null));
        }
        var hooks = new AutoHooks(
                options,
                SiteFinder.preview(new ActorsReader(actors.get()).kernels(files), options, files::apply),
                true,
                null);
        if (hooks.delays().isEmpty()
                && hooks.scanned().stream().allMatch(it -> it.missing().isEmpty())) {
            throw section.optional("sites").orElse(section).refuse("leaves no site to sweep; ttfleet sites lists them");
        }
        return new SourceVersion(ref, tree, hooks);
    }
}
