package dev.ttfleet.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentConfigFileTest {
    @TempDir
    Path folder;

    private AgentConfig read(String text) throws IOException {
        return AgentConfigFile.read(Files.writeString(folder.resolve("agent.yaml"), text));
    }

    @Test
    void fileThatSaysNothingGivesTheDefaults() throws IOException {
        for (String text : List.of(
                "", "# max_builds: 2\n", "{}", "health_check: \"\"\nlabels: {}\npass_env: []\nsystem_root: /\n")) {
            assertThat(read(text)).isEqualTo(AgentConfig.DEFAULT);
        }
    }

    @Test
    void readsEveryKey() throws IOException {
        Files.createDirectory(folder.resolve("lab"));
        var groups = new ResetGroups(false, List.of(List.of("0100014511fa00a1", "0100014511000002")));
        assertThat(read("""
                tt_smi: my-smi
                system_root: lab
                reset_groups: [[100014511FA00A1, 0100014511000002]]
                reset_command: ./cycle
                reset_approval: yes
                reset_timeout: 1m30s
                triage: ./triage
                health_check: ./check
                check_timeout: 20s
                recheck_interval: 1h
                max_builds: 2
                allow_fixer: true
                labels: {rack: 01}
                env: {A: no}
                pass_env: [B]
                fixer_env: C
                wrapper: ./inside
                stop: ./stop
                disk_budget: 1.5 TiB
                min_free_disk: 500m
                max_build_folders: 3
                drain_timeout: 0
                cpu_seats: 6
                simulators: [{arch: Wormhole_B0, path: lab, count: 4}]
                """))
                .isEqualTo(new AgentConfig(
                        Path.of("my-smi"),
                        folder.resolve("lab"),
                        2,
                        true,
                        Map.of("rack", "01"),
                        Map.of("A", "no"),
                        List.of("B"),
                        List.of("C"),
                        "./inside",
                        "./stop",
                        new AgentConfig.Resets(
                                groups,
                                "./cycle",
                                true,
                                Duration.ofSeconds(90),
                                "./triage",
                                "./check",
                                Duration.ofSeconds(20),
                                Duration.ofHours(1)),
                        new AgentConfig.Disk(3L << 39, 500L << 20, 3),
                        Duration.ZERO,
                        6,
                        List.of(new AgentConfig.Simulator("wormhole", folder.resolve("lab"), 4))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "reset_group: host|reset_groups",
                "reset_groups: rack|must be host, board",
                "reset_groups: [0100014511fa00a1, 0100014511fa00a2]|lists of serials",
                "reset_groups: [[0, 1]]|is not a serial",
                "reset_groups: [[0100014511fa00a1], [0100014511FA00A1]]|a second time",
                "tt_smi: ./absent|not a program",
                "system_root: absent|not a folder",
                "max_builds: 0|max_builds",
                "simulators: [{arch: wormhole, path: absent.so}]|does not exist",
                "simulators: [{arch: quasar, path: .}]|names no architecture",
                "disk_budget: lots|a size such as",
                "pass_env: [A=1]|not the name of an environment variable",
                "env: {TT_VISIBLE_DEVICES: 0}|cannot be set"
            })
    void mistakeIsRefusedWithItsLine(String line, String cause) {
        assertThatThrownBy(() -> read("allow_fixer: false\n" + line + "\n"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("agent.yaml:2", cause);
    }
}
