package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.jit.InspectorList;
import dev.ttfleet.agent.jit.JitCache;
import dev.ttfleet.agent.jit.KernelElf;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Edit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** tt-metal 0.59 with its own JIT and Tenstorrent's compiler, made from a conda environment by src/test/real/prepare.py. */
record RealStack(Path folder) {
    /** A whole real sweep takes far longer than any other test's step. */
    static final Duration PATIENCE = Duration.ofMinutes(15);

    /** {@code library} is Wormhole's libttsim.so, or empty for simulators that only take kernels. */
    static RealStack prepare(Path folder, String library) throws IOException {
        String environment = Prerequisite.require(
                "tt-metalium, in the conda environment that TTFLEET_TEST_METAL names,",
                "test -x \"$TTFLEET_TEST_METAL/bin/pytest\" && echo \"$TTFLEET_TEST_METAL\"");
        var variables = Map.of(
                "PREPARE",
                Path.of("src/test/real/prepare.py").toAbsolutePath().toString(),
                "PREFIX",
                environment,
                "LIBRARY",
                library);
        new Bash(folder, variables).out("\"$PREFIX/bin/python\" \"$PREPARE\" \"$PREFIX\" . ${LIBRARY:+\"$LIBRARY\"}");
        return new RealStack(folder.toRealPath());
    }

    Path checkout() {
        return folder.resolve("tt-metal");
    }

    Path pytest() {
        return folder.resolve("python/bin/pytest");
    }

    Optional<byte[]> read(String path) {
        try {
            return Files.isRegularFile(checkout().resolve(path))
                    ? Optional.of(Files.readAllBytes(checkout().resolve(path)))
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    record Compilation(List<Compiled.Kernel> kernels, List<KernelElf> elfs, List<Compiled.Image> images) {}

    /** Runs all nine tests with some edits, for the sake of what they compile. */
    Compilation compile(String arch, List<Edit> edits) throws IOException {
        for (Edit edit : edits) {
            Files.write(
                    checkout().resolve(edit.path()),
                    edit.applyTo(read(edit.path()).orElseThrow()));
        }
        Path cache = Files.createTempDirectory(folder, "cache");
        String output = new Bash(
                        folder,
                        Map.of(
                                "TT_METAL_HOME",
                                checkout().toString(),
                                "TT_METAL_CACHE",
                                cache.toString(),
                                "TT_METAL_SIMULATOR",
                                folder.resolve(arch).toString(),
                                "DEPENDENCIES_OUTPUT",
                                "ttfleet.d",
                                "TT_METAL_SLOW_DISPATCH_MODE",
                                "1"))
                .out(
                        "cd tt-metal; ../python/bin/pytest tests -q --tb=line --show-capture=no || true; git checkout -q .");
        // No kernel runs, so each test gets as far as its check of the output.
        assertThat(output.lines().filter(line -> line.startsWith("FAILED ")))
                .as(output)
                .hasSize(9)
                .noneMatch(line -> line.contains("RuntimeError"));
        var kernels = new ArrayList<Compiled.Kernel>();
        var elfs = new TreeSet<>(Comparator.comparing((KernelElf it) -> cache.relativize(it.file())));
        var jit = new JitCache(cache);
        for (InspectorList.Entry entry : InspectorList.read(checkout().resolve(InspectorList.FILE))) {
            elfs.addAll(jit.of(entry));
            kernels.add(new Compiled.Kernel(
                    entry.name(),
                    Path.of(entry.source()).toString(),
                    jit.of(entry).stream().map(KernelElf::processor).toList()));
        }
        var images = new ArrayList<Compiled.Image>();
        for (KernelElf elf : elfs) {
            images.add(elf.image(
                    checkout(),
                    source -> (source.startsWith(checkout()) ? checkout().relativize(source) : source).toString()));
        }
        return new Compilation(kernels, List.copyOf(elfs), images);
    }

    /** How many of a binary's instructions are a RISC-V or a Tensix NOP. */
    long nops(KernelElf elf) throws IOException {
        return IntStream.of(text(elf)).filter(HookInterpreter::isNop).count();
    }

    int[] text(KernelElf elf) throws IOException {
        Path text = folder.resolve("text.bin");
        new Bash(folder, Map.of("ELF", elf.file().toString()))
                .out("tt-metal/runtime/sfpi/compiler/bin/riscv32-tt-elf-objcopy -O binary -j .text \"$ELF\" text.bin");
        IntBuffer words = ByteBuffer.wrap(Files.readAllBytes(text))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
        return IntStream.range(0, words.limit()).map(words::get).toArray();
    }
}
