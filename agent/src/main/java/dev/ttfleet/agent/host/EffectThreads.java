package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.run.NextUnit;
import dev.ttfleet.agent.run.Runner;
import dev.ttfleet.agent.run.StopRequest;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.HostTree;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out a host's effects, each on a thread of its own, and posts what came of them. Only the deciding thread calls. */
final class EffectThreads implements Effects, Disk {
    private static final Logger LOG = LoggerFactory.getLogger(EffectThreads.class);

    private final Runner runner;
    private final Hardware hardware;
    private final Preemption preemption;
    private final JournalFile journal;
    private final Consumer<BiConsumer<HostState, Instant>> post;
    private final Runnable news;
    private final Map<String, StopRequest> stopRequests = new HashMap<>();
    private final Map<String, CompletableFuture<Optional<NextUnit.Taken>>> waiting = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("worker"));
    private final ExecutorService disk = Executors.newSingleThreadExecutor(Daemons.named("journal"));

    EffectThreads(
            Runner runner,
            Hardware hardware,
            Preemption preemption,
            JournalFile journal,
            Consumer<BiConsumer<HostState, Instant>> post,
            Runnable news) {
        this.runner = runner;
        this.hardware = hardware;
        this.preemption = preemption;
        this.journal = journal;
        this.post = post;
        this.news = news;
    }

    @Override
    public void build(Assignment.OfBuild assignment) {
        String attempt = assignment.attempt();
        StopRequest stopRequest = stopRequests.computeIfAbsent(attempt, it -> new StopRequest());
        work(
                () -> preemption.checked(runner.prepare(attempt, assignment.tree(), stopRequest), true),
                EffectThreads::hostFault,
                result -> (host, now) -> {
                    stopRequests.remove(attempt);
                    host.built(attempt, result, now);
                });
    }

    @Override
    public void run(Assignment.OfUnit assignment, List<Card> cards) {
        String first = assignment.boards().get(0);
        StopRequest stopRequest = stopRequests.computeIfAbsent(assignment.attempt(), it -> new StopRequest());
        var steps = new Steps(assignment.attempt(), cards);
        Function<Seat, AttemptEnd> onSeat = seat -> {
            if (!cards.isEmpty()
                    && hardware.sharesHost()
                    && opensAllCards(assignment.tree().key())) {
                return new AttemptEnd(
                        hostFault(
                                "its tt-metal is too old to be kept to one card, and some of this host's are not the agent's"),
                        false,
                        false,
                        false);
            }
            AttemptEnd end = runner.run(assignment.attempt(), assignment.unit(), seat, stopRequest, steps);
            // A kill passes for a hang, whose result would count although the card is gone.
            return steps.lostCard
                    ? new AttemptEnd(end.result(), false, false, false)
                    : new AttemptEnd(preemption.checked(end.result(), true), end.killed(), end.hung(), end.strayed());
        };
        work(
                () -> cards.isEmpty()
                        ? new BoardHealth(onSeat.apply(hardware.seatWithoutCard(first)), Map.of())
                        : hardware.use(cards, onSeat),
                why -> new BoardHealth(new AttemptEnd(hostFault(why), true, false, false), Map.of()),
                left -> (host, now) -> {
                    stopRequests.remove(steps.attempt);
                    host.ran(steps.attempt, left, now);
                });
    }

    /** A worker's way from one unit to the next in one test process. */
    private final class Steps implements NextUnit {
        private final List<Card> cards;
        private volatile String attempt;
        private boolean lostCard;

        Steps(String attempt, List<Card> cards) {
            this.attempt = attempt;
            this.cards = cards;
        }

        @Override
        public Optional<Taken> after(Result result) {
            lostCard = hardware.lostCard(cards, result).isPresent();
            if (lostCard) {
                return Optional.empty();
            }
            String done = attempt;
            Result checked = preemption.checked(result, false);
            var answer = new CompletableFuture<Optional<Taken>>();
            post.accept((host, now) -> {
                waiting.put(done, answer);
                host.stepped(done, checked, now);
            });
            Optional<Taken> next = answer.join();
            attempt = next.map(Taken::attempt).orElse(done);
            return next;
        }
    }

    @Override
    public void follow(String attempt, Assignment.@Nullable OfUnit next) {
        Optional<NextUnit.Taken> taken =
                Optional.ofNullable(next).map(it -> new NextUnit.Taken(it.attempt(), it.unit(), new StopRequest()));
        taken.ifPresent(it -> {
            stopRequests.remove(attempt);
            stopRequests.put(it.attempt(), it.stopRequest());
        });
        Objects.requireNonNull(waiting.remove(attempt)).complete(taken);
    }

    private static Result hostFault(String why) {
        return Result.without(Outcome.HOST_FAULT, why, Instant.now());
    }

    @Override
    public void stopRequest(String attempt, boolean kill) {
        StopRequest stopRequest = Objects.requireNonNull(stopRequests.get(attempt));
        // A stop request runs its listeners on the caller's thread.
        threads.execute(kill ? stopRequest::now : stopRequest::soon);
    }

    @Override
    public void recover(Recovery recovery) {
        work(
                () -> hardware.recover(recovery),
                why -> Recovery.Report.done(recovery.members().stream()
                        .collect(Collectors.toMap(
                                member -> member.card().id(),
                                member -> new Recovery.Failure(BoardRecord.Cause.WEDGED, why, false)))),
                report -> (host, now) -> host.recovered(recovery, report, now));
    }

    @Override
    public void read(FileRead read) {
        work(
                () -> HostTree.read(read),
                why -> new FileRead.Answer(read.id(), null, why),
                answer -> (host, now) -> host.answered(answer));
    }

    /** Whatever goes wrong, the host must hear of an end, or a board would stay taken for ever. */
    private <T> void work(
            Supplier<T> task, Function<String, T> onCrash, Function<T, BiConsumer<HostState, Instant>> event) {
        threads.execute(() -> {
            T outcome;
            try {
                outcome = task.get();
            } catch (RuntimeException | Error e) {
                LOG.error("A worker failed", e);
                outcome = onCrash.apply("the agent failed: " + e);
            }
            post.accept(event.apply(outcome));
        });
    }

    @Override
    public void keep(Set<String> treeKeys) {
        runner.keep(treeKeys);
    }

    @Override
    public List<String> readyTrees() {
        return runner.readyTrees();
    }

    @Override
    public boolean opensAllCards(String treeKey) {
        return runner.opensAllCards(treeKey);
    }

    @Override
    public Optional<String> unavailable() {
        return runner.unavailable();
    }

    @Override
    public void news() {
        news.run();
    }

    @Override
    public void append(List<Entry> entries, boolean durable) {
        write(() -> journal.append(entries, durable));
    }

    @Override
    public void replace(List<Entry> entries) {
        write(() -> journal.replace(entries));
    }

    private interface Write {
        void run() throws IOException;
    }

    private void write(Write write) {
        disk.execute(() -> {
            try {
                write.run();
                post.accept(HostState::stored);
            } catch (IOException | RuntimeException e) {
                post.accept((host, now) -> host.notStored("cannot write the agent's journal: " + e.getMessage(), now));
            }
        });
    }

    void close() {
        threads.shutdown();
        disk.execute(() -> {
            try {
                journal.close();
            } catch (IOException e) {
                LOG.debug("Cannot close the journal", e);
            }
        });
        disk.shutdown();
    }

    @Override
    public String whyNoBoard() {
        return hardware.whyNoBoard();
    }
}
