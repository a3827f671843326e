package dev.ttfleet.cli.lab;

import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;

/**
 * One board's files. The scripts in the host's folder change them too, so nothing is remembered here.
 *
 * @param host the host's folder
 */
public record SimulatedBoard(Path host, String pci, String serial) {
    private static final String OFF_THE_BUS = "4294967295";

    /** What sysfs does not show. */
    public enum Condition {
        /** Tests cannot open it until it is reset, although its heartbeat ticks. */
        WEDGED,
        IGNORES_NEXT_RESET,
        DIES_IN_RESET,
        OFF_THE_BUS
    }

    public boolean is(Condition condition) {
        return Files.exists(state().resolve(Json.word(condition)));
    }

    /** The processes that the driver shows as having the board open. */
    public List<Long> holders() throws IOException {
        return Files.readAllLines(holderList(attributes())).stream()
                .map(Long::valueOf)
                .toList();
    }

    /** The board's present number under {@code /dev/tenstorrent}. */
    public int node() throws IOException {
        return nodeOf(attributes());
    }

    void attach(Card card, int node) throws IOException {
        Path attributes = device().resolve("tenstorrent/tenstorrent!" + node);
        String upperCase = serial.toUpperCase(Locale.ROOT);
        LabFiles.write(device().resolve("vendor"), "0x1e52\n");
        LabFiles.write(device().resolve("device"), card.pciDevice() + "\n");
        LabFiles.write(device().resolve("iommu_group/type"), "DMA-FQ\n");
        LabFiles.write(attributes.resolve("tt_card_type"), Json.word(card) + "\n");
        LabFiles.write(attributes.resolve("tt_serial"), upperCase + "\n");
        LabFiles.write(attributes.resolve("tt_asic_id"), "A5" + upperCase.substring(2) + "\n");
        LabFiles.write(attributes.resolve("tt_fw_bundle_ver"), "19.4.0.0\n");
        LabFiles.write(attributes.resolve("tt_aiclk"), "1000\n");
        LabFiles.write(attributes.resolve("tt_heartbeat"), heartbeat());
        LabFiles.write(
                device().resolve("hwmon/hwmon" + node + "/temp1_input"),
                (44_000 + Math.floorMod(serial.hashCode(), 9) * 1500) + "\n");
        LabFiles.write(root().resolve("dev/tenstorrent/" + node), "");
        LabFiles.write(holderList(attributes), "");
        Files.createSymbolicLink(attributes.resolve("device"), Path.of("../../..", pci));
        link(root().resolve("sys/class/tenstorrent"), attributes);
        link(root().resolve("sys/bus/pci/devices"), device());
        Files.createDirectories(state());
    }

    void tick() {
        try {
            Path attributes = attributes();
            // In place and always ten digits, so that a reader never finds the file empty.
            Files.writeString(attributes.resolve("tt_heartbeat"), heartbeat(), StandardOpenOption.WRITE);
            List<Long> holders = holders();
            if (!holders.isEmpty() && holders.stream().noneMatch(SimulatedBoard::alive) && holders.equals(holders())) {
                Files.writeString(holderList(attributes), "", StandardOpenOption.TRUNCATE_EXISTING);
            }
        } catch (IOException | NumberFormatException e) {
            // A reset is moving the board to another node number; the next tick finds it there.
        }
    }

    /** A process that nobody has reaped yet has closed its files all the same. */
    private static boolean alive(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
            return !stat.startsWith(") Z", stat.lastIndexOf(')'));
        } catch (IOException e) {
            return false;
        }
    }

    private String heartbeat() {
        long beats = 1_000_000_000L + System.currentTimeMillis() / 100 % 1_000_000_000L;
        return (is(Condition.OFF_THE_BUS) ? OFF_THE_BUS : Long.toString(beats)) + "\n";
    }

    private static void link(Path folder, Path target) throws IOException {
        Files.createDirectories(folder);
        Files.createSymbolicLink(folder.resolve(target.getFileName()), folder.relativize(target));
    }

    private Path attributes() throws IOException {
        return Folders.children(device().resolve("tenstorrent")).stream()
                .findFirst()
                .orElseThrow(() -> new IOException("the simulated board " + pci + " has no node"));
    }

    private static int nodeOf(Path attributes) {
        String name = attributes.toString();
        return Integer.parseInt(name.substring(name.lastIndexOf('!') + 1));
    }

    private Path holderList(Path attributes) {
        return root().resolve("proc/driver/tenstorrent/" + nodeOf(attributes) + "/pids");
    }

    private Path device() {
        return root().resolve("sys/devices/pci0000:00").resolve(pci);
    }

    private Path root() {
        return host.resolve("root");
    }

    Path state() {
        return host.resolve("boards").resolve(pci);
    }
}
