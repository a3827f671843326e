package dev.ttfleet.cli.sites;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.job.spec.JobFile;
import dev.ttfleet.coordinator.sweep.inject.source.SiteFinder;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.spec.ActorsReader;
import dev.ttfleet.coordinator.sweep.spec.OptionsReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sites in one version of the source.
 *
 * @param ref null unless the job compares refs
 * @param files reads that version, by path from the tree's root
 */
public record Scan(@Nullable String ref, AutoHooks hooks, Function<String, Optional<byte[]>> files) {
    /**
     * Scans a job's source as a coordinator would. The result can read files only while the sources are open.
     *
     * @param inspector a run's list of kernels, which gives their headers, and the actors if the job has none
     */
    public static List<Scan> ofJob(byte[] job, String fileName, Sources sources, Path inspector) {
        Value section = section(job, fileName, inspector);
        String plan =
                new Intake(Kinds.all(), sources, false).order(job, fileName, "").plan();
        return Json.read(plan, SweepPlan.class).versions().stream()
                .map(it -> of(
                        it.ref(),
                        section,
                        inspector,
                        path -> sources.read(it.tree().source(), path)))
                .toList();
    }

    /** Scans a job's actors in a folder, whatever its source is. */
    public static Scan ofJob(byte[] job, String fileName, Path tree, Path inspector) {
        return of(null, section(job, fileName, inspector), inspector, filesIn(tree));
    }

    private static Scan of(
            @Nullable String ref, Value section, Path inspector, Function<String, Optional<byte[]>> files) {
        var run = InspectedRun.read(inspector, files);
        List<Kernel> kernels = section.optional("actors")
                .map(it -> new ActorsReader(it).kernels(files))
                .orElseGet(run::actors);
        SiteOptions options = OptionsReader.read(section);
        return new Scan(
                ref,
                new AutoHooks(options, SiteFinder.scan(kernels, options, run.images(), files::apply), false, null),
                files);
    }

    static Scan of(List<Kernel> kernels, SiteOptions options, Function<String, Optional<byte[]>> files) {
        return new Scan(
                null,
                new AutoHooks(options, SiteFinder.scan(kernels, options, List.of(), files::apply), false, null),
                files);
    }

    static Function<String, Optional<byte[]>> filesIn(Path tree) {
        if (!Files.isDirectory(tree)) {
            throw new BadInputException("--tree must be the root of a source tree, and " + tree + " is no folder");
        }
        return path -> {
            Path file = tree.resolve(path);
            try {
                return Files.isRegularFile(file) ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static Value section(byte[] job, String fileName, Path inspector) {
        Value file = Yaml.read(job, fileName);
        JobKind<?> kind = JobFile.kind(file, Kinds.all());
        if (!kind.name().equals("sweep")) {
            throw file.required("kind").refuse("must be sweep; no other job has sites");
        }
        Value section = file.section(kind.name());
        kind.check(section);
        if (section.optional("hooks")
                .filter(it -> it.text().equalsIgnoreCase("manual"))
                .isPresent()) {
            throw section.required("hooks")
                    .refuse(
                            "is manual, so the sites are your own; name the kernel files to see what a scan would find");
        }
        if (section.optional("actors").isEmpty() && !Files.isRegularFile(inspector)) {
            throw section.refuse("lists no actors, and there is no list of a run's kernels at " + inspector
                    + "; run the test once, give --inspector FILE, or name the kernel files");
        }
        return section;
    }
}
