package dev.ttfleet.agent.board;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.reset.ResetTarget;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.BoardRecord.Cause;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.HostBoards;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResetTest {
    private static final String ONE = "0000:0a:00.0";
    private static final String TWO = "0000:0b:00.0";
    private static final String SERIAL = "0100018511fa00a1";

    private FakeDriver driver;
    private String command;
    private String triage;
    private String healthCheck;
    private Duration timeout = Duration.ofMinutes(1);
    private Hardware hardware;
    private List<Card> cards;

    @BeforeEach
    void open(@TempDir Path root) throws IOException {
        driver = new FakeDriver(root);
        driver.chip(ONE, 5, "n150", SERIAL);
        driver.chip(TWO, 2, "n150", "0100018511fa00a2");
    }

    @AfterEach
    void close() {
        driver.close();
    }

    private void survey() {
        hardware = driver.agent(
                "h",
                new AgentConfig.Resets(
                        ResetGroups.HOST,
                        command,
                        false,
                        timeout,
                        triage,
                        healthCheck,
                        Duration.ofMinutes(1),
                        Duration.ofMinutes(1)));
        cards = driver.survey(hardware).stream().map(Survey.Sighting::card).toList();
    }

    /** Resets the first boards, for the sake of the very first. */
    private Recovery.Report reset(int boards, boolean ordered) {
        if (hardware == null) {
            survey();
        }
        List<Recovery.Member> members = IntStream.range(0, boards)
                .mapToObj(i -> new Recovery.Member(
                        cards.get(i), i == 0 ? new BoardRecord.Damage("it hung", "job.7", true) : null, true))
                .toList();
        return hardware.recover(new Recovery(members, true, ordered));
    }

    private Recovery.Failure failure() {
        return reset(1, false).failures().get(SERIAL);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "3.0.12|-r 5,2 visible=unset",
                "4.1.2|-r 5,2 visible=unset",
                "4.2.0|-r /dev/tenstorrent/5,/dev/tenstorrent/2 visible=0000:0a:00.0,0000:0b:00.0",
                "6.2.1|-r /dev/tenstorrent/5,/dev/tenstorrent/2 visible=0000:0a:00.0,0000:0b:00.0"
            })
    void targetHasTheFormThatTheVersionNeeds(String version, String call) throws IOException {
        driver.smi(version, "");
        assertThat(reset(2, false).failures()).isEmpty();
        assertThat(driver.calls()).containsExactly(call);
    }

    @Test
    void nodeIsLookedUpJustBeforeTheReset() throws IOException {
        survey();
        driver.remove(ONE, 5);
        driver.chip(ONE, 9, "n150", SERIAL);
        assertThat(failure()).isNull();
        assertThat(driver.calls()).containsExactly("-r /dev/tenstorrent/9 visible=" + ONE);
    }

    @Test
    void ttSmiNeverRunsWithATargetThatIsEmptyGoneOrAnotherBoard() throws IOException {
        assertThatThrownBy(() -> ResetTarget.lookUp(new Sysfs(driver.root), List.of()))
                .hasMessageContaining("no board");
        reset(0, false);
        driver.remove(ONE, 5);
        assertThat(failure().cause()).isEqualTo(Cause.SILENT);
        driver.chip(ONE, 5, "n150", "0100018511fa00ff");
        assertThat(failure()).isNotNull();
        assertThat(driver.calls()).isEmpty();
        assertThat(String.join("\n", driver.log)).contains("has no device node", "now holds board 0100018511fa00ff");
    }

    @ParameterizedTest
    @CsvSource({"unknown, printed no version", "2.2.3, too old"})
    void ttSmiOfAnUnknownVersionIsNotGuessedAt(String version, String reason) throws IOException {
        driver.smi(version, "");
        assertThat(failure().reason()).contains(reason);
        assertThat(driver.calls()).isEmpty();
    }

    @Test
    void holderOfAnyMemberDefersTheResetEvenIfItComesDuringTheTriage() throws IOException {
        triage = "echo 31 > '" + driver.root + "/proc/driver/tenstorrent/2/pids'";
        assertThat(reset(2, false).holders()).isEqualTo(Map.of("0100018511fa00a2", Set.of(31L)));
        assertThat(driver.calls()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"4294967295, off the bus", "17, no heartbeat"})
    void exitOfZeroProvesNothing(String heartbeat, String reason) {
        survey();
        driver.stopHeartbeat(ONE, 5, heartbeat);
        assertThat(failure().reason()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "printf '\\e[91mReset failed.\\e[0m\\n'|the reset failed: Reset failed.",
                "echo Error accessing board at PCI index 5!|the reset failed: Error accessing board at PCI index 5!",
                "echo Reset IOCTL failed|the reset failed: Reset IOCTL failed",
                "echo Reset error! Program exited|the reset failed: Reset error! Program exited",
                "echo Error when re-initializing chips!; exit 1|the board did not come back: Error when re-initializing chips",
                "exit 1|the reset exited with 1"
            })
    void heartbeatDoesNotMakeUpForAResetThatSaysItFailed(String script, String reason) throws IOException {
        driver.smi("6.2.1", script);
        assertThat(failure().reason()).isEqualTo(reason);
    }

    @Test
    void anotherCardsFailureAtRediscoveryIsNotThisBoards() throws IOException {
        driver.smi("3.0.38", "echo 'Error when re-initializing chips!'; exit 1");
        assertThat(failure()).isNull();
    }

    @Test
    void chipThatComesBackWithoutItsFirmwaresFilesIsNotVerified() throws IOException {
        survey();
        driver.remove(ONE, 5);
        driver.bareChip(ONE, 5);
        assertThat(failure().cause()).isEqualTo(Cause.SILENT);
    }

    @Test
    void resetOutlivesItsAgentAndTheNextWaitsForIt() throws Exception {
        driver.smi(
                "6.2.1", "echo began >> steps; until [ -e go ]; do sleep 0.01; done; echo output; echo ended >> steps");
        survey();
        var first = new Thread(this::failure);
        first.start();
        await().until(() -> Files.exists(driver.root.resolve("steps")));
        first.interrupt();
        first.join();
        driver.killCommands();
        var second = CompletableFuture.supplyAsync(this::failure);
        Files.createFile(driver.root.resolve("go"));
        second.get();
        assertThat(Files.readAllLines(driver.root.resolve("steps")))
                .containsExactly("began", "ended", "began", "ended");
    }

    @Test
    void resetThatNeverEndsIsKilledAndFails() throws IOException {
        timeout = Duration.ofMillis(200);
        driver.smi("6.2.1", "sleep 600");
        assertThat(failure().reason()).contains("did not end");
    }

    @Test
    void triageResetAndHealthCheckRunInOrderAndAreLogged() throws IOException {
        triage = "echo \"triage of $TTFLEET_BOARD\"; exit 3";
        healthCheck = "echo \"check of $TT_VISIBLE_DEVICES\"; [ $TTFLEET_NODES = 5 ]";
        driver.smi("6.2.1", "echo resetting");
        Recovery.Report report = reset(2, false);
        assertThat(driver.log)
                .containsSubsequence("triage of " + SERIAL, "resetting", "check of " + ONE, "check of " + TWO);
        assertThat(report.failures())
                .isEqualTo(Map.of(
                        "0100018511fa00a2",
                        new Recovery.Failure(Cause.WEDGED, "the health check exited with 1", false)));
        assertThat(driver.logIds.get(0).path()).startsWith("boards/" + SERIAL).endsWith("_job.7.log");
    }

    @Test
    void galaxyHasItsOwnResetAndIsOneGroup() throws IOException {
        driver.chip(ONE, 5, "galaxy-wormhole", "0100035511fa00a1");
        driver.chip(TWO, 2, "galaxy-wormhole", "0100035511fa00a2");
        assertThat(reset(2, false).failures()).isEmpty();
        assertThat(driver.calls()).containsExactly("-glx_reset visible=unset");
        var byBoard = new AgentConfig.Resets(ResetGroups.BOARD, null, false, timeout, null, null, timeout, timeout);
        assertThat(cards.stream().map(HostBoards.grouping(byBoard, cards)).distinct())
                .hasSize(1);
    }

    @Test
    void armHostCannotResetUntilAnOperatorSaysThatItWasRebooted() throws IOException {
        FakeDriver.write(driver.root.resolve("proc/sys/kernel/arch"), "aarch64");
        assertThat(failure()).matches(it -> it.hopeless() && it.reason().contains("ARM"));
        assertThat(reset(1, true).failures()).isEmpty();
        assertThat(driver.calls()).isEmpty();
    }

    @Test
    void configuredCommandRunsInPlaceOfTtSmiOnAnyHost() throws IOException {
        FakeDriver.write(driver.root.resolve("proc/sys/kernel/arch"), "aarch64");
        command = "echo \"cycling $TTFLEET_PCI as $TTFLEET_NODES\"";
        assertThat(reset(2, false).failures()).isEmpty();
        assertThat(driver.log).contains("cycling " + ONE + "," + TWO + " as 5,2");
        assertThat(driver.calls()).isEmpty();
    }

    @Test
    void boardIsFreshFromAGoodResetUntilItsFirstUnit() {
        survey();
        assertThat(justReset()).isFalse();
        reset(1, false);
        assertThat(List.of(justReset(), justReset())).containsExactly(true, false);
        driver.stopHeartbeat(ONE, 5, "4294967295");
        reset(1, false);
        assertThat(justReset()).isFalse();
    }

    private boolean justReset() {
        var fresh = new AtomicBoolean();
        hardware.use(cards.subList(0, 1), seat -> {
            fresh.set(seat.justReset());
            return new AttemptEnd(Result.without(Outcome.RETURNED, "why", Instant.now()), false, false, false);
        });
        return fresh.get();
    }
}
