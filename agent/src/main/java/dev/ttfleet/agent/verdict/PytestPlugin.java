package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.text.Resource;
import java.io.IOException;
import java.nio.file.Path;

/** The pytest plugin that the agent carries. */
public final class PytestPlugin {
    public static final String MODULE = "ttfleet_pytest";

    private PytestPlugin() {}

    /** Writes it into a folder, for {@code PYTHONPATH}. */
    public static void install(Path folder) throws IOException {
        AtomicFile.write(folder.resolve(MODULE + ".py"), Resource.bytes(PytestPlugin.class, MODULE + ".py"));
    }
}
