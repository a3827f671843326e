package dev.ttfleet.agent.board;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The driver's files. Chips are named by PCI address. Reading an attribute reaches the chip and can block, so the
 * deciding thread never calls this; any other may.
 */
final class Sysfs {
    private static final String NODE_PREFIX = "tenstorrent!";
    private static final Pattern NODE = Pattern.compile(NODE_PREFIX + "\\d{1,6}");
    private static final Pattern ADDRESS = Pattern.compile("[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]");
    private static final Map<String, String> ALL_ONES =
            Map.of("tt_heartbeat", "4294967295", "tt_aiclk", "4294967295", "tt_serial", "FFFFFFFFFFFFFFFF");

    private final Path root;
    private final Path devices;
    /** Chips that read as all ones, with their node numbers then. Reading such a chip again can take the host down. */
    private final Map<String, Integer> offBus = new ConcurrentHashMap<>();

    Sysfs(Path root) {
        this.root = root;
        this.devices = root.resolve("sys/bus/pci/devices");
    }

    /** Every chip's node number. */
    SortedMap<String, Integer> nodes() {
        var nodes = new TreeMap<String, Integer>();
        for (String pci : names(devices)) {
            if (ADDRESS.matcher(pci).matches()) {
                node(pci).ifPresent(node -> nodes.put(pci, node));
            }
        }
        // A chip that the driver has probed anew deserves a new look.
        offBus.entrySet().removeIf(chip -> !chip.getValue().equals(nodes.get(chip.getKey())));
        return nodes;
    }

    OptionalInt node(String pci) {
        for (String name : names(devices.resolve(pci).resolve("tenstorrent"))) {
            if (NODE.matcher(name).matches()) {
                return OptionalInt.of(Integer.parseInt(name.substring(NODE_PREFIX.length())));
            }
        }
        return OptionalInt.empty();
    }

    /** The node numbers of those of a card's chips that have one. */
    List<Integer> nodesOf(Card card) {
        return card.pci().stream()
                .flatMapToInt(pci -> node(pci).stream())
                .boxed()
                .toList();
    }

    boolean hasDevice(int node) {
        return Files.exists(root.resolve("dev/tenstorrent/" + node));
    }

    /** Whether the driver and the firmware offer an attribute. Does not reach the chip. */
    boolean offers(String pci, String attribute) {
        OptionalInt node = node(pci);
        return node.isPresent() && Files.exists(file(pci, node.getAsInt(), attribute));
    }

    /** Empty if it is absent or unreadable, as during a reset, or if the chip is off the bus. */
    Optional<String> attribute(String pci, String name) {
        OptionalInt node = node(pci);
        if (node.isEmpty() || offBus(pci)) {
            return Optional.empty();
        }
        Optional<String> value = text(file(pci, node.getAsInt(), name));
        if (value.filter(it -> it.equalsIgnoreCase(ALL_ONES.get(name))).isPresent()) {
            offBus.put(pci, node.getAsInt());
            return Optional.empty();
        }
        return value;
    }

    /** A file of the chip's hwmon device. Empty as for an {@link #attribute}. */
    Optional<String> sensor(String pci, String name) {
        Path monitors = devices.resolve(pci).resolve("hwmon");
        return offBus(pci)
                ? Optional.empty()
                : names(monitors).stream()
                        .findFirst()
                        .flatMap(it -> text(monitors.resolve(it).resolve(name)));
    }

    Optional<String> serial(String pci) {
        return attribute(pci, "tt_serial").flatMap(Chip::serial);
    }

    Optional<String> heartbeat(String pci) {
        return attribute(pci, "tt_heartbeat");
    }

    boolean offBus(String pci) {
        return offBus.containsKey(pci);
    }

    /** Lets a chip be read again, after a reset. */
    void forgive(String pci) {
        offBus.remove(pci);
    }

    /** A file of the PCI device itself, such as {@code device}. */
    String pciFile(String pci, String name) {
        return text(devices.resolve(pci).resolve(name)).orElse("");
    }

    /** Whether the vendor id in the chip's configuration space reads as all ones: all that the oldest drivers can show. */
    boolean configurationIsBlank(String pci) {
        try (InputStream in =
                new FileInputStream(devices.resolve(pci).resolve("config").toFile())) {
            return Arrays.equals(in.readNBytes(2), new byte[] {-1, -1});
        } catch (IOException e) {
            return false;
        }
    }

    /** The kernel's name for the host's processor, where it tells. */
    Optional<String> processor() {
        return text(root.resolve("proc/sys/kernel/arch"));
    }

    Set<Long> holders(Card card) {
        var pids = new TreeSet<Long>();
        holders(nodesOf(card)).values().forEach(pids::addAll);
        return pids;
    }

    /** The processes that have each node open. Before driver 2.5.0, only those that this user may look into. */
    Map<Integer, Set<Long>> holders(Collection<Integer> nodes) {
        var holders = new HashMap<Integer, Set<Long>>();
        Path lists = root.resolve("proc/driver/tenstorrent");
        for (int node : nodes) {
            Optional<String> list = text(lists.resolve(node + "/pids"));
            list.ifPresent(
                    pids -> holders.put(node, pids.lines().map(Sysfs::pid).collect(Collectors.toSet())));
        }
        return holders.isEmpty() && !nodes.isEmpty() && !Files.isDirectory(lists) ? openers(nodes) : holders;
    }

    private static long pid(String line) {
        try {
            return Long.parseLong(line.strip());
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private Map<Integer, Set<Long>> openers(Collection<Integer> nodes) {
        var holders = new HashMap<Integer, Set<Long>>();
        Map<String, Integer> byPath =
                nodes.stream().collect(Collectors.toMap(node -> "/dev/tenstorrent/" + node, node -> node));
        for (String process : names(root.resolve("proc"))) {
            Path handles = root.resolve("proc/" + process + "/fd");
            for (String handle : Character.isDigit(process.charAt(0)) ? names(handles) : List.<String>of()) {
                Integer node = byPath.get(target(handles.resolve(handle)));
                if (node != null) {
                    holders.computeIfAbsent(node, it -> new TreeSet<>()).add(pid(process));
                }
            }
        }
        return holders;
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException e) {
            return "";
        }
    }

    private Path file(String pci, int node, String attribute) {
        return devices.resolve(pci + "/tenstorrent/" + NODE_PREFIX + node + "/" + attribute);
    }

    private static List<String> names(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Arrays.asList(names);
    }

    private static Optional<String> text(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return Optional.of(new String(in.readNBytes(1 << 16), StandardCharsets.ISO_8859_1).strip())
                    .filter(it -> !it.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
