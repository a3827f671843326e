package dev.ttfleet.coordinator.sweep.inject.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles hooked kernels for RISC-V and reads their instructions. */
class CompiledHooksTest {
    private static final String TOOLS = "riscv64-unknown-elf-";
    private static final int RISC_NOP = 0x13;
    private static final int TENSIX_NOP = 0x02000000;
    private static final String MATH = "-DCOMPILE_FOR_TRISC=1";
    private static final String BRISC = "-DCOMPILE_FOR_BRISC";
    private static final String NCRISC = "-DCOMPILE_FOR_NCRISC";

    private final Kernels kernels = new Kernels()
            .with(
                    "shared.h",
                    "\uFEFF#pragma once\r\nINLINE void sync() { MATH((llk_math_wait_for_dest_available<1, 2>()));\r\n"
                            + "cb_wait_front(); *(volatile int*)0x40c = __LINE__; }")
            .with("k.cpp", """
                    #include "shared.h"
                    inline unsigned char get_absolute_logical_x() { return argument(); }
                    inline unsigned char get_absolute_logical_y() { return argument(); }
                    void kernel_main() {
                        for (int i = argument(); i; --i) sync();
                        if (sizeof(int) == 3) cb_pop_front(); else work();
                    #ifdef NEVER
                        noc_async_write_barrier();
                    #endif
                        *(volatile int*)0x40c = __LINE__;
                    }""")
            .with("other.cpp", "#include \"shared.h\"\nvoid kernel_main() { sync(); }");

    @TempDir
    Path folder;

    @BeforeAll
    static void needsTheCompiler() {
        boolean present = Pattern.compile(":")
                .splitAsStream(System.getenv("PATH"))
                .anyMatch(it -> Files.isExecutable(Path.of(it, TOOLS + "g++")));
        assertThat(present || !"true".equals(System.getenv("CI")))
                .as("CI has " + TOOLS + "g++")
                .isTrue();
        assumeTrue(present, TOOLS + "g++ is not installed");
    }

    @Test
    void countsAreExactAtEveryLevelOfOptimisation() throws Exception {
        for (String level : List.of("-Os", "-O3")) {
            for (int count : List.of(1, 130, 3000)) {
                assertThat(runs(
                                code("k.cpp", List.of(delay(ActorRole.MATH, "llk_math", count)), MATH, level),
                                TENSIX_NOP))
                        .containsExactly(count);
            }
            assertThat(runs(code("k.cpp", List.of(delay(ActorRole.READER, "start", 500)), NCRISC, level), RISC_NOP))
                    .containsExactly(500);
        }
    }

    @Test
    void hookInASharedHeaderLeavesAllOtherCodeAsItWas() throws Exception {
        List<Delay> reader = List.of(delay(ActorRole.READER, "cb_wait_front", 7));
        List<Delay> unpack = List.of(delay(ActorRole.UNPACK, "cb_wait_front", 7));

        assertThat(runs(code("k.cpp", reader, NCRISC), RISC_NOP)).containsExactly(7);
        assertUnchanged("other.cpp", reader, BRISC);
        assertUnchanged("other.cpp", reader, NCRISC);
        assertUnchanged("k.cpp", reader, "-DCOMPILE_FOR_TRISC=0");
        assertUnchanged("k.cpp", unpack, MATH);
        assertUnchanged("k.cpp", unpack, NCRISC);
        assertUnchanged("other.cpp", unpack, "-DCOMPILE_FOR_TRISC=0");
    }

    @Test
    void oneFileInTwoRolesIsToldApartByProcessor() throws Exception {
        ActorSites writer = kernels.scan(
                        new Kernel("in", ActorRole.READER, "k.cpp"), new Kernel("out", ActorRole.WRITER, "k.cpp"))
                .get(1);
        List<Delay> delays =
                List.of(new Delay(writer, writer.sites().get(0), Placement.AFTER, Filler.RISC_NOP, 3, null));

        assertThat(runs(code("k.cpp", delays, BRISC), RISC_NOP)).containsExactly(3);
        assertUnchanged("k.cpp", delays, NCRISC);
    }

    @Test
    void deadSitesAndCountZeroChangeNothing() throws Exception {
        assertUnchanged(
                "k.cpp",
                List.of(delay(ActorRole.WRITER, "cb_pop_front", 9), delay(ActorRole.WRITER, "barrier", 9)),
                BRISC);
        assertThat(Hooks.edits(List.of(delay(ActorRole.WRITER, "start", 0)))).isEmpty();
    }

    @Test
    void twoActorsAreDelayedAtOnce() throws Exception {
        List<Delay> pair = List.of(delay(ActorRole.UNPACK, "start", 4), delay(ActorRole.MATH, "start", 6));

        assertThat(runs(code("k.cpp", pair, "-DCOMPILE_FOR_TRISC=0"), TENSIX_NOP))
                .containsExactly(4);
        assertThat(runs(code("k.cpp", pair, MATH), TENSIX_NOP)).containsExactly(6);
    }

    @Test
    void otherFillersAreTheirOwnWords() throws Exception {
        SiteOptions options = kernels.options("{fillers: [sfpnop, {name: own, risc: 'addi x0, x0, 1'}]}")
                .options();
        Delay usual = delay(ActorRole.MATH, "start", 5);
        List<Delay> delays = options.fillersFor(ActorRole.MATH).stream()
                .map(it -> new Delay(usual.actor(), usual.site(), Placement.AFTER, it, 5, null))
                .toList();

        List<Integer> code = code("k.cpp", delays, MATH);

        assertThat(runs(code, 0x8f000000)).containsExactly(5);
        assertThat(runs(code, 0x00100013)).containsExactly(5);
    }

    @Test
    void timedWaitPassesItsCycles() throws Exception {
        Delay usual = delay(ActorRole.MATH, "llk_math", 1);

        List<Integer> code =
                code("k.cpp", List.of(new Delay(usual.actor(), usual.site(), Placement.AFTER, null, 2000, null)), MATH);

        // li with any destination
        assertThat(code).anyMatch(word -> (word & ~0xf80) == (2000 << 20 | 0x13));
    }

    @Test
    void coresControlHasTheGuardAndNoDelay() throws Exception {
        Delay onOneCore = onCore(delay(ActorRole.MATH, "llk_math", 40), new TensixCore(3, 5));

        List<Integer> delayed = code("k.cpp", List.of(onOneCore), MATH);
        List<Integer> control =
                code("k.cpp", List.of(onCore(delay(ActorRole.MATH, "llk_math", 0), new TensixCore(3, 5))), MATH);

        assertThat(runs(delayed, TENSIX_NOP)).containsExactly(40);
        assertThat(control)
                .hasSize(delayed.size() - 40)
                .hasSizeGreaterThan(code("k.cpp", List.of(), MATH).size());
    }

    private Delay delay(ActorRole role, String call, int count) {
        ActorSites actor = kernels.scan(role);
        Site site = actor.sites().stream()
                .filter(it -> it.name().contains(call))
                .findFirst()
                .orElseThrow();
        return new Delay(actor, site, Placement.AFTER, Filler.usual(role), count, null);
    }

    private void assertUnchanged(String kernel, List<Delay> delays, String processor) throws Exception {
        assertThat(code(kernel, delays, processor)).isNotEmpty().isEqualTo(code(kernel, List.of(), processor));
    }

    private List<Integer> code(String kernel, List<Delay> delays, String... flags) throws Exception {
        for (Map.Entry<String, byte[]> file : kernels.edited(delays).entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue());
        }
        try (InputStream firmware = getClass().getResourceAsStream("firmware.h")) {
            Files.write(folder.resolve("firmware.h"), firmware.readAllBytes());
        }
        run("g++ -march=rv32im -mabi=ilp32 -std=c++17 -O2 -Wall -Wextra -Wundef -Werror --param=min-pagesize=0"
                + " -include firmware.h -c -o k.o " + kernel + " " + String.join(" ", flags));
        run("objcopy -O binary -j .text k.o k.bin");
        IntBuffer words = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("k.bin")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
        return IntStream.range(0, words.limit()).mapToObj(words::get).toList();
    }

    private void run(String command) throws Exception {
        Process process = new ProcessBuilder((TOOLS + command).split(" ", -1))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    /** The length of each unbroken run of one word. */
    private static List<Integer> runs(List<Integer> code, int word) {
        String marks = code.stream().map(it -> it == word ? "x" : " ").collect(Collectors.joining());
        return Pattern.compile("x+")
                .matcher(marks)
                .results()
                .map(it -> it.group().length())
                .toList();
    }

    private static Delay onCore(Delay delay, TensixCore core) {
        return new Delay(delay.actor(), delay.site(), delay.placement(), delay.filler(), delay.count(), core);
    }
}
