package dev.ttfleet.agent.board.discovery;

import dev.ttfleet.agent.board.state.Card;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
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

/**
 * The driver's files. Chips are named by PCI address. Reading an attribute reaches the chip and can block, so the
 * deciding thread never calls this; any other may.
 */
public final class Sysfs {
    private static final String VENDOR = "0x1e52";
    private static final String NODE_PREFIX = "tenstorrent!";
    private static final Pattern NODE = Pattern.compile(NODE_PREFIX + "\\d{1,6}");
    private static final Pattern ADDRESS = Pattern.compile("[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]");
    private static final Map<String, String> ALL_ONES =
            Map.of("tt_heartbeat", "4294967295", "tt_aiclk", "4294967295", "tt_serial", "FFFFFFFFFFFFFFFF");

    private final Path root;
    private final Path devices;
    private final Holders holders;
    private final OwnChips own;
    /** Chips that read as all ones, with their node numbers then. Reading such a chip again can take the host down. */
    private final Map<String, Integer> offBus = new ConcurrentHashMap<>();

    public Sysfs(Path root) {
        this(root, OwnChips.ALL);
    }

    /** Lists only these chips. */
    public Sysfs(Path root, OwnChips own) {
        this.root = root;
        this.own = own;
        this.holders = new Holders(root);
        this.devices = root.resolve("sys/bus/pci/devices");
    }

    /** Every chip's node number. */
    public SortedMap<String, Integer> nodes() {
        var nodes = new TreeMap<String, Integer>();
        for (String pci : SystemFiles.names(devices)) {
            if (ADDRESS.matcher(pci).matches() && own.has(pci)) {
                node(pci).ifPresent(node -> nodes.put(pci, node));
            }
        }
        // A chip that the driver has probed anew deserves a new look.
        offBus.entrySet().removeIf(chip -> !chip.getValue().equals(nodes.get(chip.getKey())));
        return nodes;
    }

    public OptionalInt node(String pci) {
        for (String name : SystemFiles.names(devices.resolve(pci).resolve("tenstorrent"))) {
            if (NODE.matcher(name).matches()) {
                return OptionalInt.of(Integer.parseInt(name.substring(NODE_PREFIX.length())));
            }
        }
        return OptionalInt.empty();
    }

    /** The node numbers of those of a card's chips that have one. */
    public List<Integer> nodesOf(Card card) {
        return card.pci().stream()
                .flatMapToInt(pci -> node(pci).stream())
                .boxed()
                .toList();
    }

    public boolean hasDevice(int node) {
        return Files.exists(root.resolve("dev/tenstorrent/" + node));
    }

    /** The PCI addresses of the Tenstorrent chips that the driver has not taken. */
    public List<String> unbound() {
        return SystemFiles.names(devices).stream()
                .filter(pci -> node(pci).isEmpty()
                        && SystemFiles.text(devices.resolve(pci + "/vendor")).equals(Optional.of(VENDOR)))
                .sorted()
                .toList();
    }

    /** The likeliest cause, should the agent come to offer none. */
    public String whyNoBoard() {
        if (!nodes().isEmpty()) {
            return "its cards cannot be identified; ttfleet doctor there says more";
        }
        if (!own.others().isEmpty()) {
            return "none of its cards is given to this agent";
        }
        return unbound().isEmpty()
                ? "its PCI bus has no Tenstorrent card"
                : "the driver tt-kmd has not taken its card at " + String.join(", ", unbound());
    }

    public OwnChips own() {
        return own;
    }

    /** Whether a node's device is there for this process. A container may have another card's under that number. */
    boolean mayOpen(int node) {
        Path device = root.resolve("dev/tenstorrent/" + node);
        try {
            long number = (Long) Files.getAttribute(device, "unix:rdev");
            long minor = (number & 0xff) | ((number >> 12) & 0xfff00);
            return Files.isReadable(device)
                    && Files.isWritable(device)
                    && (Files.isRegularFile(device) || minor == node);
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether the driver and the firmware offer an attribute. Does not reach the chip. */
    public boolean offers(String pci, String attribute) {
        OptionalInt node = node(pci);
        return node.isPresent() && Files.exists(file(pci, node.getAsInt(), attribute));
    }

    /** Whether a card's chip should have an attribute: it does, or once did. */
    public boolean owes(Card card, String pci, String attribute) {
        return card.attributes().contains(attribute) || offers(pci, attribute);
    }

    /** Empty if it is absent or unreadable, as during a reset, or if the chip is off the bus. */
    Optional<String> attribute(String pci, String name) {
        OptionalInt node = node(pci);
        if (node.isEmpty() || offBus(pci)) {
            return Optional.empty();
        }
        Optional<String> value = SystemFiles.text(file(pci, node.getAsInt(), name));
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
                : SystemFiles.names(monitors).stream()
                        .findFirst()
                        .flatMap(it -> SystemFiles.text(monitors.resolve(it).resolve(name)));
    }

    public Optional<String> serial(String pci) {
        return attribute(pci, "tt_serial").flatMap(Chip::serial);
    }

    public Optional<String> heartbeat(String pci) {
        return attribute(pci, "tt_heartbeat");
    }

    public boolean offBus(String pci) {
        return offBus.containsKey(pci);
    }

    /** Lets a chip be read again, after a reset. */
    public void forgive(String pci) {
        offBus.remove(pci);
    }

    /** A file of the PCI device itself, such as {@code device}. */
    String pciFile(String pci, String name) {
        return SystemFiles.text(devices.resolve(pci).resolve(name)).orElse("");
    }

    /** Whether the vendor id in the chip's configuration space reads as all ones: all that the oldest drivers can show. */
    public boolean configurationIsBlank(String pci) {
        try (InputStream in =
                new FileInputStream(devices.resolve(pci).resolve("config").toFile())) {
            return Arrays.equals(in.readNBytes(2), new byte[] {-1, -1});
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether the host's processor is an ARM, on which tt-smi resets nothing. */
    public boolean onArm() {
        // The JVM's own processor says nothing about a system that is mounted elsewhere.
        String processor = SystemFiles.text(root.resolve("proc/sys/kernel/arch"))
                .orElse(root.equals(Path.of("/")) ? System.getProperty("os.arch", "") : "");
        return processor.startsWith("aarch") || processor.startsWith("arm");
    }

    /** Of those cards that have any, by board id. */
    public Map<String, Set<Long>> holdersOf(Collection<Card> cards) {
        var byBoard = new TreeMap<String, Set<Long>>();
        cards.forEach(card -> byBoard.put(card.id(), holders(card)));
        byBoard.values().removeIf(Set::isEmpty);
        return byBoard;
    }

    public Set<Long> holders(Card card) {
        var pids = new TreeSet<Long>();
        holders.of(nodesOf(card)).values().forEach(pids::addAll);
        return pids;
    }

    public Holders holders() {
        return holders;
    }

    private Path file(String pci, int node, String attribute) {
        return devices.resolve(pci + "/tenstorrent/" + NODE_PREFIX + node + "/" + attribute);
    }
}
