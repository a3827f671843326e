package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.ResnetStory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class PinsIT {
    @TempDir
    Path folder;

    @Test
    void followsPinsThroughExternalProjectWithOneCallOfTheFixer(Fleet fleet) throws IOException {
        Prerequisite.require("CMake and make", "cmake --version && make --version");
        Path job = new ResnetStory("cmake -S . -B build >/dev/null; cmake --build build").stage(folder);

        JsonNode report =
                fleet.report(fleet.api().submit(SavedJobFile.read(job)).id());

        assertThat(report.path("chain").findValuesAsText("subject"))
                .as(report.path("message").asText())
                .containsExactly("Uplift tt-mlir", "Uplift tt-metal", ResnetStory.CULPRIT);
        assertThat(report.path("culprit").asText())
                .isEqualTo(new Repository(folder.resolve("tt-metal")).git().text("rev-parse", "main~4"));
        assertThat(report.at("/fixer/calls").asInt()).isEqualTo(1);
        assertThat(report.at("/fixer/saved").asInt()).isPositive();
        assertThat(new Repository(folder.resolve("tt-mlir")).git().text("for-each-ref", "--format=%(refname)"))
                .isEqualTo("refs/heads/main");

        JsonNode patches = fleet.ttfleet("patches", "--json").exited(0).json();
        assertThat(patches).hasSize(1);
        assertThat(patches.at("/0/files")).extracting(JsonNode::asText).containsExactly("runtime/scatter.cpp");
        String id = patches.at("/0/id").asText();
        Path shown = Files.writeString(
                folder.resolve("shown.diff"),
                fleet.ttfleet("patches", "show", id).exited(0).out());
        assertThat(shown).content(StandardCharsets.UTF_8).contains("error: written for API 1", "-1\n+2\n");
        fleet.ttfleet("patches", "drop", id).exited(0);
        assertThat(fleet.ttfleet("patches", "show", id).err()).contains("there is no patch " + id);
        assertThat(fleet.ttfleet("patches", "add", job).exited(2).err()).contains("changes no file");
        JsonNode added =
                fleet.ttfleet("patches", "add", shown, "--json").exited(0).json();
        assertThat(added.path("origin").asText()).isEqualTo("hand");
        fleet.ttfleet("patches", "drop", added.path("id").asText()).exited(0);
    }
}
