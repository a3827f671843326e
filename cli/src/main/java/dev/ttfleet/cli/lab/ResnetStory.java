package dev.ttfleet.cli.lab;

import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Three repositories that pin each other, with a slowdown in the innermost, among commits that nothing builds against. */
public final class ResnetStory implements Story {
    public static final String CULPRIT = "Use output cores for throttle on convs";

    private static final int METAL_COMMITS = 9;
    private static final int SLOW_FROM = 5;

    /** The commits of tt-metal that change its API. The uplift knows only the last version, and its parent the first. */
    private static final List<Integer> API_CHANGES = List.of(3, 8);

    private final String buildDependency;

    /** With a script in place of CMake. */
    public ResnetStory() {
        this("third_party/external_project.sh");
    }

    /** With the commands by which a repository gets and builds the one that it pins. */
    public ResnetStory(String buildDependency) {
        this.buildDependency = buildDependency;
    }

    @Override
    public String introduction() {
        return """
                ResNet on tt-xla fell from 542 to 426 samples a second, and the threshold is 540. The bisect follows the pins
                through tt-mlir into tt-metal. Some commits there need a fix in tt-mlir: a scripted fixer makes it once.""";
    }

    @Override
    public String outcome() {
        return "found";
    }

    @Override
    public Path stage(Path folder) throws IOException {
        var metal = Repository.create(folder.resolve("tt-metal")).write("build.sh", "#!/bin/sh\n");
        var pins = new ArrayList<String>();
        for (int n = 0; n <= METAL_COMMITS; n++) {
            int commit = n;
            metal.write(
                            "api",
                            1
                                    + API_CHANGES.stream()
                                            .filter(change -> commit >= change)
                                            .count() + "\n")
                    .write("speed", n < SLOW_FROM ? "542.10\n" : "425.99\n");
            pins.add(metal.commit(
                    n == SLOW_FROM
                            ? CULPRIT
                            : API_CHANGES.contains(n) ? "Change the scatter API" : "Tune kernel " + n));
        }
        Repository mlir = outer(folder.resolve("tt-mlir"), LabFiles.resource("resnet/compile.sh"))
                .write("runtime/scatter.cpp", "1\n");
        String before = pin(mlir, metal, pins.get(0)).commit("Add the runtime");
        mlir.commit("Fuse a convolution");
        pin(mlir, metal, pins.get(METAL_COMMITS))
                .write("runtime/scatter.cpp", "3\n")
                .commit("Uplift tt-metal");
        String after = mlir.commit("Add a builder");

        Repository xla =
                outer(folder.resolve("tt-xla"), "").write("benchmark.sh", LabFiles.resource("resnet/benchmark.sh"));
        xla.git().run("tag", "nightly", pin(xla, mlir, before).commit("Add the benchmark"));
        xla.commit("Add a model");
        pin(xla, mlir, after).commit("Uplift tt-mlir");
        xla.commit("Update the docs");

        Path job = folder.resolve("resnet.yaml");
        LabFiles.write(job, LabFiles.resource("resnet.yaml").formatted(Json.text(url(mlir)), Json.text(url(metal))));
        return job;
    }

    private Repository outer(Path folder, String compile) throws IOException {
        return Repository.create(folder)
                .write(".gitignore", "/build\n/third_party/tt-*\n")
                .write(
                        "CMakeLists.txt",
                        "cmake_minimum_required(VERSION 3.18)\nproject(simulated NONE)\nadd_subdirectory(third_party)\n")
                .write("third_party/external_project.sh", LabFiles.resource("resnet/external_project.sh"))
                .write("build.sh", "#!/usr/bin/env bash\nset -e\n" + buildDependency + "\n" + compile);
    }

    private static Repository pin(Repository outer, Repository inner, String commit) throws IOException {
        String name = String.valueOf(inner.folder().getFileName());
        String variable = name.toUpperCase(Locale.ROOT).replace('-', '_') + "_VERSION";
        return outer.write(
                "third_party/CMakeLists.txt",
                LabFiles.resource("resnet/pin.cmake").formatted(variable, commit, name, url(inner)));
    }

    private static String url(Repository repository) {
        return repository.folder().toAbsolutePath().toString();
    }
}
