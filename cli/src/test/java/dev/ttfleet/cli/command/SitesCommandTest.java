package dev.ttfleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SitesCommandTest {
    private static final String COMPUTE = """
            #include "block.h"
            void kernel_main() { cb_wait_front(0, 1); block(); }
            """;

    @TempDir
    Path home;

    private Repository op;
    private Path job;

    @BeforeEach
    void writeAnOpAndItsJob() throws IOException {
        op = Repository.create(home.resolve("op"))
                .write("kernels/compute.cpp", COMPUTE)
                .write("kernels/reader.cpp", "#include \"gone.h\"\nvoid kernel_main() { cb_push_back(0, 1); }\n")
                .write("kernels/writer.cpp", "void kernel_main() {}\n")
                .write(
                        "tt_metal/hw/inc/block.h",
                        "\uFEFF// größe\r\nvoid block() {\r\n  MATH((mop_sync()));\r\n"
                                + "  PACK((load_replay_buf(0, 1, [] { TTI_STALLWAIT(1, 2); })));\r\n}");
        op.commit("Add the op");
        job = op.folder().resolve("sweep.yaml");
        ttfleet("init", "sweep", job).exited(0);
    }

    private Ran ttfleet(Object... arguments) {
        return Ran.command(Map.of("HOME", home.toString()), arguments);
    }

    @Test
    void theTemplateIsAValidJobWithItsOptionalKeysToo() throws IOException {
        String template = ttfleet("init", "sweep").exited(0).out();
        assertThat(job).hasContent(template);
        assertThat(ttfleet("submit", job, "--dry-run").exited(0).out()).contains("800 points");

        Files.writeString(job, template.replaceAll("(?m)^( +)# (?!path|mcast|Where)", "$1"));
        assertThat(ttfleet("sites", job).exited(0).out()).contains("compute.cpp:kernel_main:line2", "after, before");
        assertThat(ttfleet("init", "sweep", job).exited(2).err()).contains("exists already");
        assertThat(job).content().contains("\n  stop:");
    }

    @Test
    void listsAJobsSitesRefusalsAndMissingIncludes() {
        assertThat(ttfleet("sites", job).exited(0).out())
                .containsPattern("block.h:block:mop_sync +tt_metal/hw/inc/block.h:3\n")
                .contains("refused: inside a replay recording", "In all: 8 sites, 1 refused", "not searched: gone.h.");
    }

    @Test
    void aJobIsReadAtItsCommitUnlessATreeIsGiven() throws IOException {
        op.write("kernels/writer.cpp", "void kernel_main() { noc_async_write_barrier(); }\n");

        assertThat(ttfleet("sites", job).exited(0).out()).doesNotContain("noc_async_write_barrier");
        assertThat(ttfleet("sites", job, "--tree", op.folder()).exited(0).out()).contains("noc_async_write_barrier");
    }

    @Test
    void kernelFilesTakeTheirRolesFromTheirNames() {
        Path kernels = op.folder().resolve("kernels");
        JsonNode actors = ttfleet(
                        "sites",
                        "--json",
                        "-I",
                        op.folder().resolve("tt_metal/hw/inc"),
                        kernels.resolve("compute.cpp"),
                        kernels.resolve("reader.cpp"),
                        "reader=" + kernels.resolve("writer.cpp"))
                .exited(0)
                .json()
                .path("actors");

        assertThat(actors.valueStream()
                        .map(it -> it.path("actor").asText() + " "
                                + it.path("sites").size()))
                .containsExactly("unpack 2", "math 2", "pack 1", "reader 2", "reader2 1");
        assertThat(actors.at("/2/refusals/0/line").asInt()).isEqualTo(4);
        assertThat(actors.at("/3/missing_includes/0").asText()).isEqualTo("gone.h");
    }

    @Test
    void gitAppliesAPointsDiff() throws IOException {
        String point = "reader:start:cycles:core1.2:500+math:block.h:block:mop_sync:37";
        String diff = ttfleet("sites", job, "--diff", point).exited(0).out();

        op.git().withInput(diff.getBytes(StandardCharsets.UTF_8)).run("apply");

        assertThat(op.folder().resolve("kernels/compute.cpp"))
                .content()
                .contains(".rept 37")
                .endsWith("#line 1\n" + COMPUTE);
        assertThat(op.folder().resolve("kernels/reader.cpp")).content().contains("_y() == 2) { riscv_wait(500); }");
        assertThat(op.folder().resolve("tt_metal/hw/inc/block.h"))
                .content(StandardCharsets.UTF_8)
                .startsWith("\uFEFF#ifndef")
                .contains("// größe\r\n", "MATH((mop_sync())); TTFLEET_DELAY_2")
                .endsWith("\r\n}");
        assertThat(ttfleet("sites", job, "--diff", point, "--json")
                        .json()
                        .path("diff")
                        .asText())
                .isEqualTo(diff);
        assertThat(ttfleet("sites", job, "--diff", point + "/blackhole")
                        .exited(0)
                        .out())
                .isEqualTo(diff);
        assertThat(ttfleet("sites", job, "--diff", "math:start:0").exited(0).out())
                .isEmpty();
    }

    @Test
    void mistakesAreExplained() throws IOException {
        assertThat(ttfleet("sites", job, "--diff", "math:strat:1").exited(2).err())
                .contains("did you mean math:start?");
        assertThat(ttfleet("sites", job, "--diff", "math").exited(2).err()).contains("ACTOR:SITE:COUNT");
        assertThat(ttfleet("sites", job, "a.cpp").exited(2).err()).contains("give it alone");
        assertThat(ttfleet("sites", "absent.cpp").exited(2).err()).contains("absent.cpp, is not in the tree");
        assertThat(ttfleet("sites", "--tree", op.folder(), "../a.cpp").exited(2).err())
                .contains("outside the tree");
        assertThat(ttfleet("init", "swep").exited(2).err()).contains("did you mean sweep?");
        Files.writeString(job, "  hooks: manual\n", StandardOpenOption.APPEND);
        assertThat(ttfleet("sites", job).exited(2).err()).contains("sweep.hooks is manual");
    }

    @Test
    void aJobWithoutActorsTakesThemFromARunsInspectorList() throws IOException {
        Files.writeString(job, Files.readString(job).replaceAll("(?m)^(  actors:|    \\w+: +\\{file).*\\n", ""));
        assertThat(ttfleet("sites", job, "--tree", op.folder()).exited(2).err()).contains("no actors", "--inspector");

        Files.createDirectories(home.resolve("jit/ncrisc"));
        op.write("generated/inspector/kernels.yaml", """
                - kernel:
                    name: reader
                    path: %s
                    source: /elsewhere/op/kernels/reader.cpp
                - kernel:
                    name: compute
                    source: kernels/compute.cpp
                - kernel:
                    name: made
                    source: /elsewhere/made/writer.cpp
                """.formatted(home.resolve("jit")));
        Path list = op.folder().resolve("generated/inspector/kernels.yaml");
        for (Ran ran : List.of(
                ttfleet("sites", job, "--json", "--tree", op.folder()),
                ttfleet("sites", job, "--json", "--inspector", list))) {
            assertThat(ran.exited(0).json().path("actors").findValuesAsText("actor"))
                    .containsExactly("unpack", "math", "pack", "reader");
        }
    }
}
