package dev.ttfleet.agent.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.reset.IdleHost;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.doctor.Diagnosis.Status;
import dev.ttfleet.common.work.Board;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    @ParameterizedTest
    @CsvSource({
        "0, '', OK",
        "-5, yes, WARNING",
        "90, yes, FAULT",
        "-90, '', FAULT",
        "1, no, WARNING",
        ", yes, OK",
        ", '', SKIPPED"
    })
    void clockIsJudgedByTheCoordinatorsAndByItsTimeServer(Integer ahead, String synchronised, Status expected) {
        assertThat(ClockCheck.judge(ahead == null ? null : Duration.ofSeconds(ahead), synchronised)
                        .status())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "49, 2048, ext4, OK",
        "50, 2048, ext4, WARNING",
        "10, 1023, xfs, FAULT",
        "10, 2048, tmpfs, WARNING",
        "10, 2048, nfs4, WARNING"
    })
    void dataFolderNeedsRoomALocalDiskAndAShortPath(int length, long mebibytes, String fileSystem, Status expected) {
        String serial = "0100018511fa00a1";
        var card = new Card(
                new Board(serial, serial, "h", "n150", "wormhole", null, true), List.of("0000:01:00.0"), Set.of());
        assertThat(new DiskChecks(AgentConfig.Disk.DEFAULT, List.of(card))
                        .judge(Path.of("/" + "d".repeat(length - 1)), mebibytes << 20, fileSystem))
                .extracting(Diagnosis::status)
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({"git version 2.25.1, FAULT", "git version 2.32.0, OK", "git version 2.50.0.rc1, OK", "'', UNKNOWN"})
    void gitMustBeNewEnough(String line, Status expected) {
        assertThat(ProgramCheck.judge(line).status()).isEqualTo(expected);
    }

    @Test
    void heartbeatThatBeginsAnewOrANodeThatMovesShowsAReset() {
        var before = new IdleHost.Trace(0, 5000L);
        assertThat(Stream.of(
                                new IdleHost.Trace(0, 12L),
                                new IdleHost.Trace(1, 5100L),
                                new IdleHost.Trace(0, 5100L),
                                new IdleHost.Trace(0, null))
                        .map(after -> after.restartedSince(before)))
                .containsExactly(true, true, false, false);
    }
}
