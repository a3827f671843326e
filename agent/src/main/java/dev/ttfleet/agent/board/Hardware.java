package dev.ttfleet.agent.board;

import dev.ttfleet.agent.board.discovery.BoardLocks;
import dev.ttfleet.agent.board.discovery.BoardScanner;
import dev.ttfleet.agent.board.discovery.CardLocks;
import dev.ttfleet.agent.board.discovery.Heartbeats;
import dev.ttfleet.agent.board.discovery.OwnChips;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.reset.DriverTimeouts;
import dev.ttfleet.agent.board.reset.RecoveryLog;
import dev.ttfleet.agent.board.reset.Resetter;
import dev.ttfleet.agent.board.reset.Tools;
import dev.ttfleet.agent.board.reset.TtSmi;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.log.Logs;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The host's cards. Every call but {@link #close} can block for long; one thread surveys, and any may do the rest. */
public final class Hardware implements AutoCloseable {
    /** A test that exits by itself has closed the device, so a holder that stays any longer is someone else. */
    private static final Duration AFTER_EXIT = Duration.ofMillis(500);

    private final Sysfs sysfs;
    private final String whyNoBoard;
    private final CardLocks cardLocks = new CardLocks();
    private final BoardLocks locks;
    private final BoardScanner scanner;
    private final Resetter resetter;
    private final Simulators simulators;
    private final Processes processes;
    private final Logs logs;
    private final DriverTimeouts timeouts;
    /** The boards that have run nothing since a reset that went well. */
    private final Set<String> fresh = ConcurrentHashMap.newKeySet();

    private volatile List<Card> present = List.of();

    /** {@code folder} is where tt-smi and the configured commands start. */
    public Hardware(String host, AgentConfig config, OwnChips own, Path folder, Processes processes, Logs logs) {
        this(
                host,
                config,
                own,
                new Tools(processes, folder, host, config, System.getenv()),
                processes,
                logs,
                DriverTimeouts.DEFAULT);
    }

    Hardware(
            String host,
            AgentConfig config,
            OwnChips own,
            Tools tools,
            Processes processes,
            Logs logs,
            DriverTimeouts timeouts) {
        var smi = new TtSmi(tools, config.ttSmi());
        this.sysfs = new Sysfs(config.systemRoot(), own);
        this.whyNoBoard = sysfs.whyNoBoard();
        this.locks = new BoardLocks(config.systemRoot(), host);
        this.scanner = new BoardScanner(host, config, sysfs, () -> smi.snapshot(null), locks, cardLocks);
        this.resetter = new Resetter(sysfs, tools, smi, cardLocks, config, timeouts);
        this.simulators = new Simulators(host, config);
        this.processes = processes;
        this.logs = logs;
        this.timeouts = timeouts;
    }

    /** How many chips the driver shows. Reaches none of them. */
    public static int chips(AgentConfig config) {
        return new Sysfs(config.systemRoot()).nodes().size();
    }

    /** As things were at the agent's start. */
    public String whyNoBoard() {
        return whyNoBoard;
    }

    /** Whether a test that opens every card would open one that is not this agent's. */
    public boolean sharesHost() {
        return sysfs.own().othersCanBeOpened();
    }

    /** Names, before the first survey, a card that an earlier run of the agent saw. */
    public void expect(Card card) {
        scanner.expect(card);
    }

    public Survey survey(Instant now) {
        Survey survey = scanner.survey(now);
        present = survey.sightings().stream()
                .filter(Survey.Sighting::present)
                .map(Survey.Sighting::card)
                .toList();
        return survey;
    }

    /** Runs a unit on cards that nobody holds, and sees what it leaves behind. */
    public BoardHealth use(List<Card> cards, Function<Seat, AttemptEnd> unit) {
        return cardLocks.onBoards(() -> {
            Map<String, Set<Long>> before = sysfs.holdersOf(cards);
            if (!before.isEmpty()
                    || cards.stream()
                            .anyMatch(card ->
                                    sysfs.nodesOf(card).size() < card.pci().size())) {
                String why = before.isEmpty() ? "the board is gone" : "another process has the board open";
                return new BoardHealth(
                        new AttemptEnd(Result.without(Outcome.RETURNED, why, Instant.now()), false, false, false),
                        before);
            }
            AttemptEnd ran =
                    voidIfBoardDied(cards, unit.apply(new CardSeat(cards.get(0).board(), cards)));
            cards.forEach(card -> fresh.remove(card.id()));
            return new BoardHealth(ran, survivors(cards, ran.killed() ? timeouts.release() : AFTER_EXIT));
        });
    }

    /** A CPU seat or a ttsim board. To either, every card of the host is someone else's. */
    public Seat seatWithoutCard(String id) {
        return new CardSeat(
                Board.Kind.of(id) == Board.Kind.CPU
                        ? Board.cpu(id)
                        : simulators.board(id).orElseThrow(),
                List.of());
    }

    /** A card that leaves the bus makes a test crash or compute nonsense, often with no line that says so. */
    private AttemptEnd voidIfBoardDied(List<Card> cards, AttemptEnd ran) {
        Result result = ran.result();
        if (ran.killed() && result.outcome() != Outcome.BOARD_FAULT) {
            return ran;
        }
        return lostCard(cards, result)
                .map(pci -> new AttemptEnd(
                        new Result(
                                Outcome.BOARD_FAULT,
                                Heartbeats.offBus(pci),
                                List.of(),
                                result.timings(),
                                result.compiled(),
                                null),
                        true,
                        false,
                        false))
                .orElse(ran);
    }

    /** The PCI address of a card that has left the bus, if the result has a failure that this would explain. */
    public Optional<String> lostCard(List<Card> cards, Result result) {
        return result.runs().stream().allMatch(run -> run.verdict() == Verdict.PASS)
                ? Optional.empty()
                : cards.stream()
                        .flatMap(card -> card.pci().stream())
                        .filter(pci -> sysfs.heartbeat(pci).isEmpty() && sysfs.offBus(pci))
                        .findFirst();
    }

    private Map<String, Set<Long>> survivors(List<Card> cards, Duration limit) {
        if (sysfs.holdersOf(cards).isEmpty()) {
            return Map.of();
        }
        processes.killStrays();
        boolean beside;
        do {
            // The tt-smi that resets another group opens these cards too.
            beside = cardLocks.anyReset();
            if (DriverTimeouts.await(
                    limit, Duration.ofMillis(5), () -> sysfs.holdersOf(cards).isEmpty())) {
                return Map.of();
            }
        } while ((beside || cardLocks.anyReset()) && !Thread.currentThread().isInterrupted());
        return sysfs.holdersOf(cards);
    }

    public Recovery.Report recover(Recovery recovery) {
        return cardLocks.onBoards(() -> {
            Map<String, Set<Long>> holders = resetter.holders(recovery);
            if (!holders.isEmpty()) {
                return Recovery.Report.deferred(holders);
            }
            try (Log log = new RecoveryLog(logs, recovery, Instant.now())) {
                Recovery.Report report = resetter.recover(recovery, log).withReasons(logs.secrets()::hiddenIn);
                if (recovery.reset() && report.holders().isEmpty()) {
                    recovery.members().forEach(member -> fresh.add(member.card().id()));
                    fresh.removeAll(report.failures().keySet());
                }
                return report;
            }
        });
    }

    /** Gives up the boards' locks. */
    @Override
    public void close() {
        locks.close();
    }

    private final class CardSeat implements Seat {
        private final Board first;
        private final List<Card> cards;

        CardSeat(Board first, List<Card> cards) {
            this.first = first;
            this.cards = cards;
        }

        @Override
        public Board board() {
            return first;
        }

        @Override
        public List<String> boardIds() {
            return first.kind() == Board.Kind.TTSIM
                    ? List.of(first.id())
                    : cards.stream().map(Card::id).toList();
        }

        @Override
        public Optional<Path> simulator() {
            return simulators.pathOf(first);
        }

        @Override
        public List<String> pci() {
            return cards.stream().flatMap(card -> card.pci().stream()).toList();
        }

        @Override
        public List<Integer> nodes() {
            return cards.stream().flatMap(card -> sysfs.nodesOf(card).stream()).toList();
        }

        @Override
        public boolean justReset() {
            return fresh.containsAll(boardIds());
        }

        @Override
        public Set<Long> holders() {
            return cards.stream().flatMap(card -> sysfs.holders(card).stream()).collect(Collectors.toSet());
        }

        @Override
        public Map<String, Set<Long>> holdersElsewhere() {
            var holders = new HashMap<>(sysfs.holdersOf(present.stream()
                    .filter(other -> cards.stream().noneMatch(card -> card.id().equals(other.id())))
                    .toList()));
            if (sharesHost()) {
                sysfs.own()
                        .others()
                        .keySet()
                        .forEach(pci -> sysfs.node(pci)
                                .ifPresent(node -> sysfs.holders()
                                        .of(List.of(node))
                                        .values()
                                        .forEach(pids -> holders.put(pci, pids))));
            }
            return holders;
        }
    }
}
