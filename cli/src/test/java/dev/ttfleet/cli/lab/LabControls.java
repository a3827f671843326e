package dev.ttfleet.cli.lab;

import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Plants faults in a simulated lab, and reads what its scripts have recorded. */
public final class LabControls {
    private LabControls() {}

    public static void mark(SimulatedBoard board, SimulatedBoard.Condition condition) throws IOException {
        LabFiles.write(board.state().resolve(Json.word(condition)), "");
    }

    /** The PCI address of each board that tt-smi has reset, in order. */
    public static List<String> resets(SimulatedHost host) throws IOException {
        return lines(host.folder().resolve("resets.log"));
    }

    /** What was done here that would do harm on a real host, such as a reset of a board in use. */
    public static List<String> misuse(SimulatedHost host) throws IOException {
        return lines(host.folder().resolve("misuse.log"));
    }

    private static List<String> lines(Path file) throws IOException {
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }
}
