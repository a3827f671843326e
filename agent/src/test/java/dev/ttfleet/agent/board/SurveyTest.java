package dev.ttfleet.agent.board;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.discovery.BoardLocks;
import dev.ttfleet.agent.board.discovery.Chip;
import dev.ttfleet.agent.board.discovery.LockFile;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurveyTest {
    private static final String ONE = "0000:01:00.0";
    private static final String TWO = "0000:02:00.0";
    private static final String SERIAL = "0100018511fa00a1";

    private FakeDriver driver;
    private Hardware hardware;

    @BeforeEach
    void open(@TempDir Path root) throws IOException {
        driver = new FakeDriver(root);
        hardware = driver.agent("h", AgentConfig.Resets.DEFAULT);
    }

    @AfterEach
    void close() {
        driver.close();
    }

    private Sighting only() {
        List<Sighting> sightings = driver.survey(hardware);
        assertThat(sightings).hasSize(1);
        return sightings.get(0);
    }

    @Test
    void findsEveryKindOfBoardWithoutRunningTtSmi() throws IOException {
        driver.chip(ONE, 7, "n150", SERIAL);
        driver.chip(TWO, 6, "n300", "0100014511fa00a2");
        driver.chip("0000:03:00.0", 5, "p100a", "0000043511fa00a3");
        driver.chip("0000:04:00.0", 4, "unknown", "0000041511fa00a4");
        driver.chip("0000:05:00.0", 3, "p300c", "0000046511fa00a5");
        driver.chip("0000:06:00.0", 2, "p300c", "0000046511fa00a5");
        driver.chip("0000:07:00.0", 1, "galaxy-blackhole", "0000047511fa00a6");
        driver.chip("0000:08:00.0", 0, "galaxy-blackhole", "0000047511fa00a6");
        Files.createDirectories(driver.root.resolve("sys/bus/pci/devices/0000:00:1f.0"));
        assertThat(driver.survey(hardware))
                .allMatch(it -> it.present() && it.fault() == null && it.lockedOut() == null)
                .map(it -> it.card().id() + " " + it.card().board().type() + " "
                        + it.card().board().arch() + " " + it.card().pci().size())
                .containsExactlyInAnyOrder(
                        SERIAL + " n150 wormhole 1",
                        "0100014511fa00a2 n300 wormhole 1",
                        "0000043511fa00a3 p100a blackhole 1",
                        "0000041511fa00a4 p150b blackhole 1",
                        "0000046511fa00a5 p300c blackhole 2",
                        "0000047511fa00a6/a500000000000007 galaxy-blackhole blackhole 1",
                        "0000047511fa00a6/a500000000000008 galaxy-blackhole blackhole 1");
        assertThat(driver.calls()).isEmpty();
    }

    @Test
    void halfAP300IsNotABoardToUse() throws IOException {
        driver.chip(ONE, 0, "p300c", "0000046511fa00a5");
        assertThat(only().fault()).contains("one of its two chips");
        driver.chip(TWO, 1, "p300c", "0000046511fa00a5");
        assertThat(only().fault()).isNull();
        driver.remove(ONE, 0);
        assertThat(only().present()).isFalse();
    }

    @Test
    void oldDriverGetsOneSnapshotAndOnlyOnAnIdleHost() throws IOException {
        driver.bareChip(ONE, 1);
        driver.smi("3.0.12", """
                cat > "$2" <<'END'
                {"device_info": [
                  {"board_info": {"bus_id": "0000:01:00.0", "board_type": "n300 L", "board_id": "100014511fa00b1"},
                   "firmwares": {"fw_bundle_version": "80.15.0.0"}},
                  {"board_info": {"bus_id": "N/A", "board_type": "n300 R", "board_id": "100014511fa00b1"}}]}
                END""");
        Path handle = Files.createDirectories(driver.root.resolve("proc/77/fd")).resolve("3");
        Files.createSymbolicLink(handle, Path.of("/dev/tenstorrent/1"));
        assertThat(driver.survey(hardware)).isEmpty();
        assertThat(driver.calls()).isEmpty();
        Files.delete(handle);
        assertThat(only().card().board())
                .isEqualTo(
                        new Board("0100014511fa00b1", "0100014511fa00b1", "h", "n300", "wormhole", "80.15.0.0", true));
        Files.createSymbolicLink(handle, Path.of("/dev/tenstorrent/1"));
        assertThat(only().holders()).containsExactly(77L);
        Files.delete(handle);
        IntStream.range(0, 50).forEach(i -> only());
        assertThat(driver.calls()).hasSize(1);
    }

    @Test
    void chipThatIsOffTheBusIsNotReadAgainUntilItIsProbedAnew() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        driver.stopHeartbeat(ONE, 0, "4294967295");
        assertThat(only().fault()).contains("off the bus");
        driver.stopHeartbeat(ONE, 0, "5");
        assertThat(only().fault()).contains("off the bus");
        driver.remove(ONE, 0);
        driver.chip(ONE, 1, "n150", SERIAL);
        assertThat(only().fault()).isNull();
    }

    @Test
    void deadChipIsKnownByTheAddressThatItHad() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        Card card = only().card();
        hardware.close();
        driver.chip(ONE, 0, "unknown", "ffffffffffffffff");
        hardware = driver.agent("h", AgentConfig.Resets.DEFAULT);
        assertThat(driver.survey(hardware)).isEmpty();
        hardware.expect(card);
        assertThat(only().fault()).contains("off the bus");
    }

    @Test
    void cardThatFailsAnOldDriversSnapshotIsKnownByTheAddressThatItHad() throws IOException {
        driver.bareChip(ONE, 0);
        driver.smi("3.0.38", "echo 'Error in detecting devices!'; exit 1");
        hardware.expect(
                new Card(new Board(SERIAL, SERIAL, "h", "n150", "wormhole", null, true), List.of(ONE), Set.of()));
        driver.hold(0, "12");
        assertThat(driver.survey(hardware)).isEmpty();
        driver.hold(0, "");
        assertThat(only().present()).isTrue();
    }

    @Test
    void heartbeatThatStandsStillIsAFault() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        driver.stopHeartbeat(ONE, 0, "5");
        IntStream.range(0, 10).forEach(i -> assertThat(only().fault()).isNull());
        assertThat(only().fault()).contains("no heartbeat");
    }

    @Test
    void heartbeatThatStaysUnreadableIsAFault() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        only();
        driver.stopHeartbeat(ONE, 0, "5");
        Files.delete(driver.attributes(ONE, 0).resolve("tt_heartbeat"));
        IntStream.range(0, 10).forEach(i -> assertThat(only().fault()).isNull());
        assertThat(only().fault()).contains("no heartbeat");
    }

    @Test
    void cardsWithEqualSerialsAreDifferentBoards() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        driver.chip(TWO, 1, "n150", SERIAL);
        driver.chip("0000:03:00.0", 2, "p150a", "0000040100000000");
        assertThat(driver.survey(hardware))
                .allMatch(it -> it.present() && it.fault() == null)
                .map(it -> it.card().id())
                .containsExactlyInAnyOrder(
                        SERIAL + "/a500000000000001",
                        SERIAL + "/a500000000000002",
                        "0000040100000000/a500000000000003");
        var nameless = new Chip(ONE, "0000040100000000", "p150a", "blackhole", null, null);
        assertThat(nameless.boardId("alpha", false)).isNotEqualTo(nameless.boardId("beta", false));
    }

    @Test
    void twoAgentsNeverShareABoardOrSplitAGroup() throws IOException {
        driver.chip(TWO, 1, "n150", "0100018511fa00a2");
        assertThat(only().lockedOut()).isNull();
        driver.chip(ONE, 0, "n150", SERIAL);
        Hardware other = driver.agent("other", AgentConfig.Resets.DEFAULT);
        assertThat(driver.survey(other))
                .hasSize(2)
                .allMatch(it -> it.lockedOut().startsWith("agent h "));
        assertThat(driver.survey(hardware)).allMatch(it -> it.lockedOut() == null);
        Path lock = driver.root.resolve("dev/shm/ttfleet-" + SERIAL + ".lock");
        assertThat(Files.getPosixFilePermissions(lock)).contains(PosixFilePermission.OTHERS_WRITE);
        Files.delete(lock);
        driver.survey(hardware);
        assertThat(lock).exists();
        hardware.close();
        assertThat(driver.survey(other)).allMatch(it -> it.lockedOut() == null);
    }

    private static AttemptEnd ran(Verdict verdict, boolean killed) {
        return new AttemptEnd(
                Fixtures.completed(List.of(Fixtures.run(verdict)), Timings.none(Instant.EPOCH)), killed, killed, false);
    }

    @Test
    void unitDoesNotStartOnABoardThatWasOpenedSinceTheLastSurvey() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        Card card = only().card();
        driver.hold(0, "12\n12\n0");
        BoardHealth left = hardware.use(List.of(card), seat -> ran(Verdict.PASS, false));
        assertThat(left.ran().result().outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(left.holders()).isEqualTo(Map.of(SERIAL, Set.of(0L, 12L)));
    }

    @Test
    void holderThatOutlivesTheKillIsNamed() throws IOException {
        driver.chip(ONE, 3, "n150", SERIAL);
        BoardHealth left = hardware.use(List.of(only().card()), seat -> {
            assertThat(seat.nodes()).containsExactly(3);
            driver.hold(3, "99");
            return ran(Verdict.HANG, true);
        });
        assertThat(left.holders()).isEqualTo(Map.of(SERIAL, Set.of(99L)));
    }

    @Test
    void failureOnACardThatLeftTheBusIsNoVerdict() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        BoardHealth left = hardware.use(List.of(only().card()), seat -> {
            driver.stopHeartbeat(ONE, 0, "4294967295");
            return ran(Verdict.ERROR, false);
        });
        assertThat(left.foundWedged()).isTrue();
    }

    @Test
    void oldDriverGetsNoSnapshotWhileAnotherAgentHasABoard() throws IOException {
        driver.bareChip(ONE, 0);
        try (var other = new BoardLocks(driver.root, "other")) {
            other.take(List.of(SERIAL));
            driver.survey(hardware);
            assertThat(driver.calls()).isEmpty();
        }
        driver.survey(hardware);
        assertThat(driver.calls()).hasSize(1);
    }

    @Test
    void lockIsOpenToEveryUserAndALookAtItLeavesItInPlace() throws IOException {
        driver.chip(ONE, 0, "n150", SERIAL);
        Path lock = driver.root.resolve("dev/shm/ttfleet-" + SERIAL + ".lock");
        assertThat(LockFile.owner(lock)).isEmpty();
        assertThat(lock).doesNotExist();
        only();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(lock)))
                .isEqualTo("rw-rw-rw-");
        assertThat(LockFile.owner(lock).orElseThrow()).startsWith("agent h ");
        hardware.close();
        assertThat(LockFile.owner(lock)).isEmpty();
    }
}
