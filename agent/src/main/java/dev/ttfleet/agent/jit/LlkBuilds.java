package dev.ttfleet.agent.jit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads what tt-llk's test harness compiled, which lies at {@code tt-llk-build/.../SOURCE/VARIANT/elf/THREAD.elf}. */
public final class LlkBuilds {
    private static final Map<String, String> PROCESSORS =
            Map.of("unpack.elf", "trisc0", "math.elf", "trisc1", "pack.elf", "trisc2");
    private static final int MAX_DEPTH = 8;
    private static final int LEVELS_BELOW_SOURCE = 3;

    private LlkBuilds() {}

    /** The binaries under a temporary folder that were written at or after a time; older ones are another test's. */
    public static List<KernelElf> read(Path temp, Instant since) {
        Path build = temp.resolve("tt-llk-build");
        if (!build.toFile().isDirectory() || Files.isSymbolicLink(build)) {
            return List.of();
        }
        var elfs = new ArrayList<KernelElf>();
        try (Stream<Path> fresh = Files.find(
                build,
                MAX_DEPTH,
                (file, attributes) -> attributes.isRegularFile()
                        && !attributes.lastModifiedTime().toInstant().isBefore(since))) {
            for (Path file : fresh.toList()) {
                String processor = PROCESSORS.get(String.valueOf(file.getFileName()));
                if (processor != null && build.relativize(file).getNameCount() > LEVELS_BELOW_SOURCE) {
                    String source = file.getName(file.getNameCount() - 1 - LEVELS_BELOW_SOURCE)
                            .toString();
                    elfs.add(new KernelElf(source.replaceFirst("\\.[^.]*$", ""), processor, file));
                }
            }
        } catch (IOException | UncheckedIOException e) {
            // The folder may be someone else's, or be wiped meanwhile. A part of it would prove nothing.
            return List.of();
        }
        return elfs;
    }
}
