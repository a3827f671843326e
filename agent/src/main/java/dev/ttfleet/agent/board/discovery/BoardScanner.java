package dev.ttfleet.agent.board.discovery;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.HostBoards;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.work.Board;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the host's boards, takes their locks and sees how they are doing. For one thread. */
public final class BoardScanner {
    private static final Logger LOG = LoggerFactory.getLogger(BoardScanner.class);
    private static final Duration REFRESH = Duration.ofMinutes(1);

    private record Known(Chip chip, int node, Instant at) {}

    private final String host;
    private final AgentConfig config;
    private final Sysfs sysfs;
    private final Snapshots smi;
    private final Claims claims;
    private final CardLocks cardLocks;
    private final Heartbeats heartbeats;
    private final Sensors sensors;
    private final Map<String, Known> chips = new TreeMap<>();
    private final Map<String, Card> cards = new TreeMap<>();
    private final Set<String> warned = new HashSet<>();
    /** The serials that two chips have shown. They stay, so that a board keeps its id when the other drops out. */
    private final Set<String> repeated = new HashSet<>();

    private Instant nextSnapshot = Instant.EPOCH;
    private boolean snapshotTried;

    /** Takes a tt-smi snapshot, which opens every card. */
    public interface Snapshots {
        List<SmiChip> take() throws IOException;
    }

    public BoardScanner(
            String host, AgentConfig config, Sysfs sysfs, Snapshots smi, Claims claims, CardLocks cardLocks) {
        this.host = host;
        this.config = config;
        this.sysfs = sysfs;
        this.smi = smi;
        this.claims = claims;
        this.cardLocks = cardLocks;
        this.heartbeats = new Heartbeats(sysfs);
        this.sensors = new Sensors(sysfs, cardLocks);
    }

    /** Names a card from an earlier run, whose serial may no longer be readable. */
    public void expect(Card card) {
        if (!card.pci().stream().allMatch(sysfs.own()::has)) {
            return;
        }
        Board was = card.board();
        if (!was.id().equals(was.serial())) {
            repeated.add(was.serial());
        }
        var board = new Board(was.id(), was.serial(), host, was.type(), was.arch(), was.firmware(), config.simulated());
        cards.put(card.id(), new Card(board, card.pci(), card.attributes()));
    }

    public Survey survey(Instant now) {
        SortedMap<String, Integer> nodes = sysfs.nodes();
        chips.keySet().removeIf(pci -> !nodes.containsKey(pci) && !cardLocks.beingReset(pci));
        nodes.forEach((pci, node) -> identify(pci, node, now));
        if (!now.isBefore(nextSnapshot) && nodes.keySet().stream().anyMatch(this::needsSnapshot)) {
            cardLocks.ifIdle(() -> snapshot(nodes, now));
        }
        gatherCards();
        Map<String, String> lockedOut = takeLocks(nodes);
        Map<Integer, Set<Long>> holders = sysfs.holders().of(nodes.values());
        var sightings = new ArrayList<Survey.Sighting>();
        for (Card card : cards.values()) {
            if (card.pci().stream().anyMatch(this::awaitsSnapshot)) {
                continue;
            }
            boolean present = card.pci().stream().allMatch(pci -> nodes.containsKey(pci) && belongs(pci, card));
            String locked = lockedOut.get(card.board().serial());
            var pids = new TreeSet<Long>();
            card.pci().stream()
                    .filter(pci -> nodes.containsKey(pci) && belongs(pci, card))
                    .forEach(pci -> pids.addAll(holders.getOrDefault(nodes.get(pci), Set.of())));
            sightings.add(new Survey.Sighting(
                    card, present, present && locked == null ? fault(card, now) : null, pids, locked));
        }
        nodes.keySet().forEach(this::warnIfNameless);
        var vitals = new HashMap<String, Survey.Vitals>();
        sightings.forEach(it -> vitals.put(it.card().id(), sensors.read(it, nodes, now)));
        var obstacles = new HashMap<String, String>();
        cards.forEach((id, card) ->
                sysfs.own().resetObstacle(card, config.resets()).ifPresent(why -> obstacles.put(id, why)));
        return new Survey(now, sightings, vitals, obstacles);
    }

    private void identify(String pci, int node, Instant now) {
        Known known = chips.get(pci);
        if (!cardLocks.beingReset(pci)
                && (known == null
                        || known.node() != node
                        || now.isAfter(known.at().plus(REFRESH)))) {
            Chip.read(sysfs, pci)
                    // An attribute that fails to read for a moment must not rename a board.
                    .map(chip -> known != null
                                    && known.chip().serial().equals(chip.serial())
                                    && chip.asic() == null
                                    && known.chip().asic() != null
                            ? known.chip()
                            : chip)
                    .ifPresent(chip -> chips.put(pci, new Known(chip, node, now)));
        }
    }

    private boolean needsSnapshot(String pci) {
        return !chips.containsKey(pci)
                && !cardLocks.beingReset(pci)
                && !sysfs.offers(pci, "tt_serial")
                && sysfs.node(pci).isPresent();
    }

    private void snapshot(Map<String, Integer> nodes, Instant now) {
        if (sysfs.holders().of(nodes.values()).values().stream().anyMatch(pids -> !pids.isEmpty())
                || !claims.mayOpenAll()
                || sysfs.own().othersCanBeOpened()) {
            return;
        }
        snapshotTried = true;
        nextSnapshot = now.plus(REFRESH);
        if (nodes.keySet().stream().anyMatch(pci -> sysfs.offBus(pci) || sysfs.configurationIsBlank(pci))) {
            return;
        }
        try {
            for (SmiChip shown : smi.take()) {
                String pci = shown.pci();
                Integer node = pci == null ? null : nodes.get(pci);
                if (pci != null && node != null) {
                    // The type comes from the serial, as old versions call every Blackhole card "bh".
                    chips.putIfAbsent(
                            pci,
                            new Known(
                                    Chip.of(sysfs, pci, shown.serial(), "unknown", null, shown.firmware()), node, now));
                }
            }
        } catch (IOException e) {
            LOG.warn("The driver is too old to show serials, and {}", e.getMessage());
        }
    }

    private String idOf(Chip chip) {
        return chip.boardId(host, repeated.contains(chip.serial()));
    }

    private void gatherCards() {
        var seen = new HashSet<String>();
        chips.values().stream()
                .map(it -> it.chip().serial())
                .filter(it -> !seen.add(it))
                .forEach(repeated::add);
        chips.values().stream()
                .map(Known::chip)
                .collect(Collectors.groupingBy(this::idOf))
                .forEach((id, parts) -> {
                    Card before = cards.get(id);
                    Chip chip = parts.get(0);
                    // A board that has lost a chip keeps its addresses, so that the loss shows.
                    List<String> pci = before != null && before.pci().size() > parts.size()
                            ? before.pci()
                            : parts.stream().map(Chip::pci).toList();
                    Set<String> attributes = Stream.of("tt_serial", "tt_heartbeat")
                            .filter(it -> (before != null && before.attributes().contains(it))
                                    || sysfs.offers(chip.pci(), it))
                            .collect(Collectors.toSet());
                    var board = new Board(
                            id, chip.serial(), host, chip.type(), chip.arch(), chip.firmware(), config.simulated());
                    cards.put(id, new Card(board, pci, attributes));
                });
    }

    /** A chip that cannot say who it is needs a reset most of all, so it counts as the only card ever seen at its address. */
    private boolean belongs(String pci, Card card) {
        Known known = chips.get(pci);
        if (known != null) {
            return idOf(known.chip()).equals(card.id());
        }
        return !awaitsSnapshot(pci)
                && cards.values().stream()
                                .filter(other -> other.pci().contains(pci))
                                .count()
                        == 1;
    }

    private boolean awaitsSnapshot(String pci) {
        return !snapshotTried && needsSnapshot(pci);
    }

    private Map<String, String> takeLocks(Map<String, Integer> nodes) {
        var lockedOut = new HashMap<String, String>();
        cards.values().stream()
                .filter(card -> card.pci().stream().anyMatch(pci -> nodes.containsKey(pci) && belongs(pci, card)))
                .collect(Collectors.groupingBy(
                        HostBoards.grouping(config.resets(), cards.values()),
                        Collectors.mapping(card -> card.board().serial(), Collectors.toList())))
                .values()
                .forEach(serials -> lockedOut.putAll(claims.take(serials)));
        return lockedOut;
    }

    private @Nullable String fault(Card card, Instant now) {
        return card.missingChip()
                .or(() -> card.pci().stream()
                        .filter(pci -> !cardLocks.beingReset(pci))
                        .flatMap(pci -> heartbeats.fault(card, pci, now).or(() -> namelessness(pci)).stream())
                        .findFirst())
                .orElse(null);
    }

    private Optional<String> namelessness(String pci) {
        return chips.containsKey(pci) || !sysfs.offers(pci, "tt_serial")
                ? Optional.empty()
                : Optional.of("the chip at " + pci + " does not show its serial");
    }

    private void warnIfNameless(String pci) {
        if (!chips.containsKey(pci)
                && cards.values().stream().noneMatch(card -> card.pci().contains(pci))
                && warned.add(pci)) {
            LOG.warn(
                    "The card at {} is not used until its serial can be read{}",
                    pci,
                    sysfs.offBus(pci)
                            ? "; it is off the bus"
                            : "; on an old driver that takes tt-smi and an idle host");
        }
    }
}
