package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What runs is what the commit says, with real CMake and git-lfs. */
@ExtendWith(SharedFleet.class)
class TreesIT {
    @TempDir
    Path folder;

    private JobText job(String kind, Repository repository, String test) {
        return new JobText()
                .with("kind", kind)
                .with("source", "{repo: '%s'}".formatted(repository.folder()))
                .with("test", "{command: '%s'}".formatted(test));
    }

    private JsonNode report(Fleet fleet, JobText job, int exitCode) throws IOException {
        fleet.ttfleet("submit", job.saveIn(folder), "--wait", "--out", folder.resolve("out"))
                .exited(exitCode);
        return fleet.ttfleet("report", "last", "--json").exited(0).json();
    }

    @Test
    void aCommitThatFlipsACachedOptionIsNamed(Fleet fleet) throws IOException {
        Prerequisite.require("CMake", "cmake --version");
        Repository project = Repository.create(folder.resolve("project")).write(".gitignore", "build/\n");
        var commits = new ArrayList<String>();
        for (int n = 0; n < 24; n++) {
            commits.add(project.write("CMakeLists.txt", """
                    cmake_minimum_required(VERSION 3.20) # %d
                    project(p NONE)
                    option(TRACE "" %s)
                    file(WRITE ${CMAKE_BINARY_DIR}/trace "${TRACE}")
                    """.formatted(n, n >= 5 ? "ON" : "OFF"))
                    .commit("Step " + n));
        }
        JsonNode report = report(
                fleet,
                job("bisect", project, "grep -q OFF build/trace")
                        .with("build", "{command: cmake -B build}")
                        .with("bisect", "{good: '%s'}".formatted(commits.get(0))),
                0);
        assertThat(report.path("culprit").asText()).isEqualTo(commits.get(5));
        assertThat(report.path("clean_builds").asBoolean()).isTrue();
    }

    @Test
    void anAxisThatTheBuildsScriptReadsGetsABuildForEachValue(Fleet fleet) throws IOException {
        Repository project = Repository.create(folder.resolve("project"))
                .write("build.sh", ". tools/steps.sh\n")
                .write("tools/steps.sh", "#!/bin/sh\necho \"${OPT}$OTHER_NAME\" > out\n");
        project.commit("Add a build");
        JobText job = job("matrix", project, "test \"$(cat out)\" = \"$OPT\"")
                .with("build", "{command: sh ./build.sh}")
                .with("matrix", "{axes: {OPT: [-O2, -O3], OTHER: [a, b]}}");
        assertThat(fleet.ttfleet("submit", job.saveIn(folder), "--dry-run")
                        .exited(0)
                        .out())
                .contains("OPT (a build for each): ", "OTHER: ");
        assertThat(report(fleet, job, 0).path("cells")).hasSize(4);
    }

    @Test
    void lfsFilesAreFetchedOrTheJobIsRefused(Fleet fleet) throws IOException {
        Prerequisite.require("git-lfs", "git lfs version");
        Repository project = Repository.create(folder.resolve("project"));
        project.git().run("lfs", "install", "--local");
        project.write(".gitattributes", "*.bin filter=lfs -text\n")
                .write("my weights.bin", "real data")
                .commit("Add weights");
        JobText job = job("matrix", project, "grep -qx \"real data\" *.bin");
        assertThat(project.git().text("show", "HEAD:my weights.bin")).contains("oid sha256:");
        report(fleet, job, 0);

        project.write("my weights.bin", "lost data").commit("Change them");
        Folders.delete(project.folder().resolve(".git/lfs"));
        assertThat(fleet.ttfleet("submit", job.saveIn(folder)).exited(2).err()).contains("Git LFS", "source.lfs");
        report(
                fleet,
                job.with("source", "{repo: '%s', lfs: false}".formatted(project.folder()))
                        .with("test", "{command: grep -q sha256 *.bin}"),
                0);
    }
}
