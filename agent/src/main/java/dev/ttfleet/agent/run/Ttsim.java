package dev.ttfleet.agent.run;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Architectures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Gives tt-metal a simulator in the form that it loads. */
final class Ttsim {
    private static final String DESCRIPTOR = "soc_descriptor.yaml";

    private Ttsim() {}

    /**
     * The value for {@code TT_METAL_SIMULATOR}. The library needs a SoC descriptor beside it. If it has none, it is linked into the
     * board's own folder, beside the descriptor of the unit's tt-metal.
     */
    static Path locate(Path configured, String arch, Optional<Path> metal, Path tmp) throws IOException {
        if (!Files.exists(configured)) {
            throw new IOException("the simulator " + configured + " is gone");
        }
        if (Files.isDirectory(configured) || Files.exists(configured.resolveSibling(DESCRIPTOR))) {
            return configured;
        }
        String name = "tt_metal/soc_descriptors/"
                + (arch.equals(Architectures.WORMHOLE) ? "wormhole_b0_80_arch.yaml" : "blackhole_140_arch.yaml");
        Path descriptor = metal.map(it -> it.resolve(name))
                .filter(Files::isRegularFile)
                .orElseThrow(() -> new IOException("ttsim needs " + configured.resolveSibling(DESCRIPTOR)
                        + ", and the job's tree has no tt-metal to take it from; copy " + name + " there"));
        Path folder = tmp.resolve("ttsim");
        Folders.delete(folder);
        Files.copy(descriptor, Files.createDirectory(folder).resolve(DESCRIPTOR));
        return Files.createSymbolicLink(folder.resolve(configured.getFileName()), configured);
    }
}
