package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.disk.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;

/** The pytest plugin that the agent carries. */
public final class PytestPlugin {
    public static final String MODULE = "ttfleet_pytest";

    private PytestPlugin() {}

    /** Writes it into a folder, for {@code PYTHONPATH}. */
    public static void install(Path folder) throws IOException {
        try (InputStream in = Objects.requireNonNull(PytestPlugin.class.getResourceAsStream(MODULE + ".py"))) {
            AtomicFile.write(folder.resolve(MODULE + ".py"), in.readAllBytes());
        }
    }
}
