package dev.ttfleet.cli.lab;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One host's folder: {@code root/} with the driver's files, the boards' hidden state, tt-smi and an agent's file. */
public record SimulatedHost(Path folder, List<SimulatedBoard> boards) {
    /** The cards that have one chip on the PCI bus. */
    public enum Card {
        N150("0100018", "0x401e"),
        N300("0100014", "0x401e"),
        P150A("0000040", "0xb140");

        private final String serialPrefix;
        private final String pciDevice;

        Card(String serialPrefix, String pciDevice) {
            this.serialPrefix = serialPrefix;
            this.pciDevice = pciDevice;
        }

        String serialPrefix() {
            return serialPrefix;
        }

        String pciDevice() {
            return pciDevice;
        }
    }

    static SimulatedHost create(Path folder, Card card, int count, String serialPrefix, String smiVersion)
            throws IOException {
        for (String script : List.of("tt-smi", "driver.sh", "device.sh")) {
            LabFiles.write(folder.resolve(script), LabFiles.resource("host/" + script));
        }
        LabFiles.write(folder.resolve("tt-smi.version"), smiVersion + "\n");
        LabFiles.write(folder.resolve("root/sys/module/tenstorrent/version"), "2.10.0\n");
        Files.createDirectories(folder.resolve("root/dev/shm"));
        var boards = new ArrayList<SimulatedBoard>();
        for (int slot = 0; slot < count; slot++) {
            var board = board(folder, serialPrefix, slot);
            // Node numbers run against PCI order, so that taking one for the other hits the wrong board.
            board.attach(card, count - 1 - slot);
            boards.add(board);
        }
        var host = new SimulatedHost(folder, List.copyOf(boards));
        LabFiles.write(host.agentConfig(), """
                tt_smi: %s
                system_root: %s
                reset_groups: board
                allow_fixer: true
                env: {SIMULATED_HOST: %s}
                """.formatted(
                        quoted(folder.resolve("tt-smi")), quoted(folder.resolve("root")), quoted(folder)));
        return host;
    }

    static SimulatedHost open(Path folder, int count, String serialPrefix) throws IOException {
        if (!Files.exists(folder.resolve("tt-smi.version")) || !Files.exists(folder.resolve("agent.yaml"))) {
            throw new BadInputException(
                    folder + " is in the way, and is not a simulated host; choose another name or folder");
        }
        int present = Folders.children(folder.resolve("boards")).size();
        if (present != count) {
            throw new BadInputException(
                    "the simulated host %s has %d boards, not %d; delete that folder to make it anew"
                            .formatted(folder, present, count));
        }
        return new SimulatedHost(
                folder,
                IntStream.range(0, count)
                        .mapToObj(slot -> board(folder, serialPrefix, slot))
                        .toList());
    }

    private static SimulatedBoard board(Path folder, String serialPrefix, int slot) {
        return new SimulatedBoard(
                folder, "0000:%02x:00.0".formatted(0x0a + slot), "%s%02x".formatted(serialPrefix, slot));
    }

    private static String quoted(Path path) {
        return Json.text(path.toString());
    }

    public String name() {
        return String.valueOf(folder.getFileName());
    }

    public Path agentConfig() {
        return folder.resolve("agent.yaml");
    }
}
