package dev.ttfleet.agent.board.discovery;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.HostBoards;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.yaml.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The chips that an agent may use, by PCI address. They are settled at its start, since a reset can change node numbers.
 *
 * @param own null for every chip, those that appear later included
 * @param others each other chip's serial, or empty text if it cannot be read
 * @param othersCanBeOpened whether nothing but the agent's own care keeps a tool off those
 */
public record OwnChips(@Nullable Set<String> own, Map<String, String> others, boolean othersCanBeOpened) {
    public static final OwnChips ALL = new OwnChips(null, Map.of(), false);
    private static final Logger LOG = LoggerFactory.getLogger(OwnChips.class);

    /** Those that are named, or else for a guest those that its container or cgroup lets it open. Opens none. */
    public static OwnChips of(Allocation allocation, Path systemRoot, String host) {
        if (allocation.boards().isEmpty() && !allocation.guest()) {
            return ALL;
        }
        var sysfs = new Sysfs(systemRoot);
        SortedMap<String, Integer> nodes = sysfs.nodes();
        Set<String> open = nodes.keySet().stream()
                .filter(pci -> sysfs.mayOpen(Objects.requireNonNull(nodes.get(pci))))
                .collect(Collectors.toSet());
        var own = new TreeSet<>(allocation.boards().isEmpty() ? open : Set.of());
        for (String name :
                allocation.namedByVariable() ? unambiguous(allocation.boards(), nodes, open) : allocation.boards()) {
            List<String> named = nodes.keySet().stream()
                    .filter(pci -> isCalled(name.toLowerCase(Locale.ROOT), pci, sysfs, host))
                    .toList();
            if (named.isEmpty() || !open.containsAll(named)) {
                throw new BadInputException("the board " + name
                        + (named.isEmpty()
                                ? " is not on this host, whose nodes by PCI address are " + nodes
                                : " is not one that this process may open"));
            }
            own.addAll(named);
        }
        var others = new TreeMap<String, String>();
        nodes.keySet().stream()
                .filter(pci -> !own.contains(pci))
                .forEach(pci -> others.put(pci, sysfs.serial(pci).orElse("")));
        if (!others.isEmpty()) {
            LOG.info("Uses the chips at {}, and leaves those at {} alone", own, others.keySet());
        }
        return new OwnChips(own, others, !own.containsAll(open));
    }

    /** In {@code TT_VISIBLE_DEVICES} a number is a node's until UMD 0.9.2, and a rank in PCI order after it. */
    private static List<String> unambiguous(List<String> names, SortedMap<String, Integer> nodes, Set<String> open) {
        if (!names.stream().allMatch(it -> it.matches("\\d{1,6}"))) {
            return names;
        }
        List<String> ranked = nodes.keySet().stream().filter(open::contains).toList();
        Set<Integer> numbers = names.stream().map(Integer::valueOf).collect(Collectors.toSet());
        List<List<String>> readings = Stream.of(
                        ranked.stream()
                                .filter(pci -> numbers.contains(nodes.get(pci)))
                                .toList(),
                        ranked.stream()
                                .filter(pci -> numbers.contains(ranked.indexOf(pci)))
                                .toList())
                .filter(it -> it.size() == numbers.size())
                .distinct()
                .toList();
        if (readings.size() > 1) {
            throw new BadInputException("TT_VISIBLE_DEVICES may mean the chips at " + readings.get(0) + " or those at "
                    + readings.get(1) + "; say which with --boards");
        }
        return readings.isEmpty() ? names : readings.get(0);
    }

    private static boolean isCalled(String name, String pci, Sysfs sysfs, String host) {
        if (name.matches("\\d{1,6}")) {
            return sysfs.node(pci).equals(OptionalInt.of(Integer.parseInt(name)));
        }
        if (name.contains(":")) {
            return pci.equals(name) || pci.equals("0000:" + name);
        }
        return Chip.read(sysfs, pci)
                .filter(chip ->
                        Chip.serial(name).equals(Optional.of(chip.serial())) || name.equals(chip.boardId(host, true)))
                .isPresent();
    }

    public boolean has(String pci) {
        return own == null || own.contains(pci);
    }

    /** Why a card of the agent's own must not be reset, if its reset group reaches outside them. */
    public Optional<String> resetObstacle(Card card, AgentConfig.Resets rules) {
        ResetGroups groups = HostBoards.groups(rules, List.of(card));
        String group = groups.groupOf(card.board().serial());
        // A chip that shows no serial may be any that a list names.
        return others.entrySet().stream()
                .filter(other -> groups.groupOf(other.getValue()).equals(group)
                        || (other.getValue().isEmpty() && !groups.lists().isEmpty()))
                .findFirst()
                .map(other -> "its reset group includes the chip at " + other.getKey() + ", which is not this agent's");
    }
}
