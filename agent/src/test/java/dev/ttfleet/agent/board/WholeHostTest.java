package dev.ttfleet.agent.board;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.host.DataFolder;
import dev.ttfleet.agent.host.HostLoop;
import dev.ttfleet.agent.host.Preemption;
import dev.ttfleet.agent.run.NextUnit;
import dev.ttfleet.agent.run.Runner;
import dev.ttfleet.agent.run.StopRequest;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The state machine on its threads, with a real journal, the fake driver and a runner whose tests do as their keys say. */
class WholeHostTest implements Runner {
    private static final String SERIAL = "0100018511fa00a1";
    private static final Tree TREE = new Tree(Source.of(new Checkout("repo", "mirror", "c")), null);

    @TempDir
    Path root;

    private FakeDriver driver;
    private DataFolder data;
    private Hardware hardware;
    private HostLoop loop;

    @BeforeEach
    void open() throws IOException {
        driver = new FakeDriver(root);
        driver.chip("0000:01:00.0", 4, "n150", SERIAL);
        start();
    }

    private void start() throws IOException {
        data = DataFolder.open(root.resolve("agent"), "h", Instant.now());
        hardware = driver.agent("h", AgentConfig.Resets.DEFAULT);
        loop = HostLoop.start(
                data,
                new AgentOptions(
                        "http://127.0.0.1:1", root, root, "h", AgentConfig.DEFAULT, 0, 0, null, Allocation.OWN_HOST),
                hardware,
                this,
                new Preemption(false));
    }

    private void stop() {
        loop.drain(Duration.ZERO).join();
        loop.close();
        hardware.close();
        data.close();
    }

    @AfterEach
    void close() {
        stop();
        driver.close();
    }

    private void assign(String... keys) {
        SyncRequest request = loop.nextRequest().join();
        List<Assignment> start = Stream.of(keys)
                .<Assignment>map(key -> new Assignment.OfUnit(
                        key,
                        new Unit(
                                key,
                                TREE,
                                List.of(),
                                Fixtures.trial("true", Duration.ofMinutes(1)),
                                Fixtures.ANY_BOARD),
                        List.of(SERIAL),
                        null))
                .toList();
        loop.accept(new SyncReply(
                        request.incarnation(),
                        request.sequence(),
                        null,
                        start,
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of()))
                .join();
    }

    private List<String> results() {
        await().until(() -> loop.nextRequest().join().queued().isEmpty());
        return loop.nextRequest().join().results().stream()
                .map(it -> it.attempt() + ":" + it.result().outcome())
                .toList();
    }

    private boolean resetOnce() throws IOException {
        return driver.calls().size() == 1
                && loop.nextRequest().join().status().boards().get(0).health() == BoardStatus.Health.READY;
    }

    @Test
    void hangIsFollowedByAResetAndResultsOutlastARestart() throws IOException {
        assign("passes", "hangs", "held");
        await().until(this::resetOnce);
        stop();
        start();
        assertThat(results()).containsExactly("passes:COMPLETED", "hangs:COMPLETED", "held:RETURNED");
        assertThat(driver.calls()).containsExactly("-r /dev/tenstorrent/4 visible=0000:01:00.0");
    }

    @Test
    void boardWhoseTestWasKilledAtExitIsResetAtTheNextStart() throws IOException {
        assign("waits");
        await().until(() -> loop.nextRequest().join().attempts().get(0).running());
        stop();
        assertThat(driver.calls()).isEmpty();
        start();
        await().until(this::resetOnce);
        assertThat(results()).containsExactly("waits:RETURNED");
    }

    @Test
    void runnerThatThrowsCostsOneAttemptAndNotTheBoard() {
        assign("throws");
        await().until(this::resetOnce);
        assertThat(results()).containsExactly("throws:HOST_FAULT");
    }

    @Override
    public AttemptEnd run(String attempt, Unit unit, Seat seat, StopRequest stopRequest, NextUnit next) {
        if (attempt.equals("throws")) {
            throw new IllegalStateException("a planted defect");
        }
        if (attempt.equals("waits")) {
            stopRequest.whenNow().join();
            return new AttemptEnd(Result.without(Outcome.RETURNED, "halted", Instant.now()), true, false, false);
        }
        boolean hangs = attempt.equals("hangs");
        return new AttemptEnd(
                Fixtures.completed(
                        List.of(Fixtures.run(hangs ? Verdict.HANG : Verdict.PASS)), Timings.none(Instant.now())),
                hangs,
                hangs,
                false);
    }

    @Override
    public Result prepare(String attempt, Tree tree, StopRequest stopRequest) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> readyTrees() {
        return List.of(TREE.key());
    }

    @Override
    public void keep(Set<String> treeKeys) {}

    @Override
    public boolean opensAllCards(String treeKey) {
        return false;
    }

    @Override
    public Optional<String> unavailable() {
        return Optional.empty();
    }
}
