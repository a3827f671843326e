package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Sources;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the sections that every job file has. */
public final class JobFile {
    private static final List<String> KEYS =
            List.of("kind", "name", Presets.KEY, "priority", "source", "image", "setup", "build", "test", "boards");
    private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(60);
    private static final int MAX_NAME = 200;
    private static final int MAX_PRIORITY = 100;

    private JobFile() {}

    /** The kind that a file names, once its top-level keys are known to be that kind's. */
    public static JobKind<?> kind(Value file, JobKinds kinds) {
        Optional<JobKind<?>> found =
                file.optional("kind").flatMap(it -> kinds.find(it.text().strip().toLowerCase(Locale.ROOT)));
        if (found.isEmpty()) {
            if (file.optional("kind").isEmpty()) {
                file.only(Stream.concat(KEYS.stream(), kinds.names().stream()).toArray(String[]::new));
            }
            Value kind = file.required("kind");
            throw kind.refuse("cannot be " + kind.text() + "; " + Nearest.hint(kind.text(), kinds.names()));
        }
        String name = found.get().name();
        for (String other : kinds.names()) {
            if (!other.equals(name) && file.optional(other).isPresent()) {
                throw file.required(other).refuse("has no place in a " + name + " job; remove it, or change kind");
            }
        }
        file.only(Stream.concat(KEYS.stream(), Stream.of(name)).toArray(String[]::new));
        return found.get();
    }

    /**
     * Checks the common sections and freezes the source. Git comes last, since a first clone can take minutes.
     *
     * @param defaultName for a file that gives none
     */
    public static JobSpec read(Value file, JobKind<?> kind, String defaultName, boolean onTtsim, Sources sources) {
        String name = file.optional("name").map(JobFile::name).orElse(defaultName);
        priority(file);
        var source = new SourceSection(file.required("source"));
        var test = new TestSection(file.required("test"));
        BoardFilter boards = BoardsSection.read(file.section("boards"), onTtsim);
        Trial trial = test.trial(
                boards.wantsTtsim() ? kind.defaults().onTtsim() : kind.defaults(),
                file.optional("setup").map(Variables::command).orElse(null),
                source.workspace());
        Build build = file.optional("build")
                .map(it -> build(it, kind.confirmsFromCleanBuilds()))
                .orElse(null);
        Map<String, String> image =
                file.optional("image").map(it -> Map.of(Trial.IMAGE, image(it))).orElse(Map.of());
        if (build != null && source.onHosts()) {
            throw file.required("build")
                    .refuse("cannot go with source.path, which names a tree that is already built; remove one");
        }

        if (boards.count() == BoardFilter.NO_BOARD && !kind.runsWithoutBoards()) {
            throw file.required("boards").refuse("asks for no board, but a " + kind.name() + " needs one");
        }
        Optional<String> exclusive = test.exclusive();
        boolean quiet = test.quiet();
        kind.check(file.section(kind.name()));

        Source frozen = source.freeze(sources, kind.ref(file.section(kind.name())));
        var needs = new Needs(
                List.of(),
                Stream.concat(exclusive.stream(), inPlace(trial, frozen).stream())
                        .toList(),
                quiet);
        return new JobSpec(
                name,
                new Tree(frozen, build == null ? null : build.withEnv(image)),
                trial.withEnv(image),
                needs,
                boards,
                file);
    }

    /** Throws if it is no number within the limits. */
    static int priority(Value file) {
        return file.optional("priority")
                .map(it -> it.integer(-MAX_PRIORITY, MAX_PRIORITY))
                .orElse(0);
    }

    /** Named for the repository and not the commit, since a job's units may be at other commits than its own. */
    private static Optional<String> inPlace(Trial trial, Source source) {
        if (trial.workspace() != Trial.Workspace.IN_PLACE) {
            return Optional.empty();
        }
        Checkout checkout = source.checkout();
        return Optional.of("in-place:"
                + (checkout != null
                        ? checkout.mirror()
                        : Objects.requireNonNull(source.hostPath()).path()));
    }

    private static Build build(Value build, boolean incremental) {
        build.only("command", "fetch", "available", "timeout", "env", "incremental");
        return new Build(
                Variables.command(build.required("command")),
                build.optional("fetch").map(Variables::command).orElse(null),
                build.optional("timeout").map(Value::duration).orElse(BUILD_TIMEOUT),
                Variables.read(build.section("env")),
                build.optional("incremental").map(Value::flag).orElse(incremental));
    }

    private static String name(Value value) {
        String name = Credentials.strip(value.text().strip());
        if (name.isEmpty() || name.length() > MAX_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw value.refuse("must be one line of at most " + MAX_NAME + " characters");
        }
        return name;
    }

    private static String image(Value value) {
        String image = value.text().strip();
        if (!image.matches("[\\w/][\\w./:@+-]{0,999}")) {
            throw value.refuse("must name a container image, such as registry.example/team/image:tag");
        }
        return image;
    }
}
