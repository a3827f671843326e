package dev.ttfleet.agent.jit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ttfleet.common.work.Compiled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelElfTest {
    @TempDir
    Path folder;

    private Path variant;

    @BeforeEach
    void writeAKernel() throws Exception {
        boolean present = run("riscv64-unknown-elf-g++ --version") == 0;
        assertThat(present || !"true".equals(System.getenv("CI")))
                .as("CI has the RISC-V compiler")
                .isTrue();
        assumeTrue(present, "needs the RISC-V compiler");
        variant = Files.createDirectories(folder.resolve("cache/k/7/brisc"));
        Files.writeString(variant.resolveSibling("generated.h"), "volatile int port;\n");
        Files.writeString(Files.createDirectory(folder.resolve("my inc")).resolve("macro.h"), "#define ONE 1\n");
        Files.writeString(folder.resolve("my inc/sync.h"), """
        #include "macro.h"
        inline void used() {
            port = ONE;
            asm volatile("ttfleet_a_%=:" ::);
        }
        inline void unused() {
            port = 2;
        }
        """);
        Files.writeString(folder.resolve("k.cpp"), """
        #include "generated.h"
        #include "sync.h"
        extern "C" void _start() {
            used();
            used();
        }
        """);
    }

    private int run(String script) throws Exception {
        return new ProcessBuilder("bash", "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    private void compile(String flags) throws Exception {
        assertThat(run(
                        "top=$PWD; cd cache/k/7/brisc; riscv64-unknown-elf-g++ -O2 -nostdlib -I.. -I\"$top/my inc\" \"$top/k.cpp\" -o brisc.elf "
                                + flags))
                .isZero();
    }

    private Compiled.Image image() throws IOException {
        Path root = folder.toRealPath();
        return new KernelElf("k", "brisc", variant.resolve("brisc.elf"))
                .image(folder, it -> root.relativize(it).toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-gdwarf-5 -march=rv32im -mabi=ilp32",
                "-gdwarf-4 -march=rv32im -mabi=ilp32",
                "-gdwarf-3",
                "-g -flto"
            })
    void debugInformationGivesTheFilesAndTheLinesThatMadeCode(String flags) throws Exception {
        compile(flags);

        Compiled.Image image = image();

        assertThat(image.sources()).containsOnlyKeys("k.cpp", "my inc/sync.h");
        assertThat(image.sources().get("my inc/sync.h")).contains(3, 4).doesNotContain(7);
        assertThat(image.allSources()).isFalse();
        assertThat(image.labels().get("a")).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aDependencyListAlsoGivesAHeaderOfMacros() throws Exception {
        compile("-MMD -MF brisc.d");
        assertThat(image().sources()).containsOnlyKeys("k.cpp", "my inc/sync.h", "my inc/macro.h");

        Files.delete(variant.resolve("brisc.d"));
        Files.writeString(
                variant.resolve("brisck.o.dephash"),
                "\"" + folder.resolve("my inc/macro.h") + "\"\t123\n\"" + variant + "/../generated.h\"\t4\n");
        Files.writeString(variant.resolve("brisc.elf.dephash"), "\"" + folder.resolve("k.cpp") + "\"\t5\n");
        assertThat(image().sources()).containsOnlyKeys("my inc/macro.h");
        assertThat(image().allSources()).isTrue();
    }

    @Test
    void aDamagedFileIsNoFault() throws Exception {
        compile("-g");
        Path elf = variant.resolve("brisc.elf");
        byte[] whole = Files.readAllBytes(elf);
        var random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            byte[] damaged = Arrays.copyOf(whole, trial % 10 == 0 ? random.nextInt(whole.length) + 1 : whole.length);
            random.ints(40, 0, damaged.length).forEach(at -> damaged[at] = (byte) random.nextInt());
            Files.write(elf, damaged);
            assertThat(image().kernel()).isEqualTo("k");
        }
    }
}
