package dev.ttfleet.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.SimulatedBoard;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks that are safe at any time. */
class DoctorTest {
    @TempDir
    Path folder;

    private Surgery surgery;

    @BeforeEach
    void open() throws IOException {
        surgery = new Surgery(folder, Card.N150, 2, "6.2.1");
    }

    @AfterEach
    void close() throws IOException {
        surgery.close();
    }

    private Ran doctor(Path config, Object... flags) {
        return Ran.command(
                Map.of("PATH", System.getenv("PATH"), "TMPDIR", folder.toString()),
                Stream.concat(Stream.of("doctor", "--config", config), Stream.of(flags))
                        .toArray());
    }

    @Test
    void aSoundHostPassesSaysThatItIsSimulatedAndIsLeftAsItWas() throws IOException {
        Path config = surgery.host.agentConfig();
        assertThat(doctor(config, "--data", folder.resolve("new/data"))
                        .exited(0)
                        .out())
                .startsWith("This host is simulated")
                .contains(
                        "tt-kmd 2.10.0", "6.2.1 at ", surgery.board(1).serial() + ": n150 at 0000:0b:00.0", "0 faults");
        JsonNode json = doctor(config, "--json").exited(0).json();
        assertThat(json.path("simulated").asBoolean()).isTrue();
        assertThat(json.path("checks").findValuesAsText("name"))
                .contains(
                        "driver",
                        "tt-smi",
                        "boards",
                        "hugepages",
                        "shm",
                        "permissions",
                        "disk",
                        "ports-in",
                        "ports-out",
                        "clock");
        assertThat(Folders.children(folder)).containsExactly(surgery.host.folder());
        assertThat(surgery.root.resolve("dev/shm")).isEmptyDirectory();
    }

    @Test
    void aHostWithNoCardIsStillChecked() throws IOException {
        Path config = Files.writeString(folder.resolve("bare.yaml"), "system_root: .\n");
        assertThat(doctor(config, "--data", folder).exited(0).out())
                .contains("only jobs with boards: none", "bash and git");
        assertThat(doctor(config, "--hardware").exited(3).out()).contains("no board to try");
        Files.writeString(config, "system_root: .\nmin_free_disk: 100000T\n");
        assertThat(doctor(config, "--data", folder).exited(1).out())
                .contains("takes no work below", "To mend: make room");
    }

    @Test
    void aTakenPortAndAnAbsentCoordinatorAreFaults() throws IOException {
        Path config = surgery.host.agentConfig();
        int port;
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = taken.getLocalPort();
            assertThat(doctor(config, "--bus-port", port).exited(1).out())
                    .contains("bus: an agent cannot listen on port " + port);
        }
        Path token = folder.resolve("token");
        Object[] flags = {"--server", "http://127.0.0.1:" + port, "--token-file", token};
        assertThat(doctor(config, flags).exited(1).out()).contains("is not there yet", "copy agent.token");
        Files.writeString(token, "secret");
        assertThat(doctor(config, flags).exited(1).out())
                .contains("cannot reach the coordinator")
                .doesNotContain("secret");
    }

    @Test
    void faultsOfTheDriverAndItsToolsAreNamed() throws IOException {
        surgery.write("sys/bus/pci/devices/0000:41:00.0/vendor", "0x1e52\n");
        surgery.write("sys/module/tenstorrent/version", "2.4.1-pre\n");
        surgery.edit("tt-smi.version", "6.2.1", "2.2.3");
        Files.delete(surgery.root.resolve("dev/tenstorrent/0"));
        surgery.examine();
        assertThat(surgery.said("driver"))
                .contains(
                        "warning: tt-kmd 2.4.1-pre shows no heartbeat, and no other",
                        "fault: the card at 0000:41:00.0");
        assertThat(surgery.said("tt-smi")).startsWith("fault: tt-smi 2.2.3 is too old");
        assertThat(surgery.said("permissions")).startsWith("fault").endsWith("dev/tenstorrent/0 is missing");

        Files.delete(surgery.root.resolve("sys/module/tenstorrent/version"));
        Folders.delete(surgery.root.resolve("dev/shm"));
        surgery.edit("tt-smi.version", "2.2.3", "3.0.38");
        surgery.examine();
        assertThat(surgery.said("driver")).startsWith("fault: tt-kmd is not loaded");
        assertThat(surgery.said("tt-smi")).startsWith("warning: 3.0.38");
        assertThat(surgery.said("shm")).startsWith("fault");
    }

    @Test
    void withoutAnIommuEachChipNeedsAMountedHugepage() throws IOException {
        String pages = "sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages";
        surgery.write("sys/bus/pci/devices/0000:0b:00.0/iommu_group/type", "identity\n");
        surgery.examine();
        assertThat(surgery.said("hugepages")).startsWith("fault: 0 hugepages of 1 GB for 2 chips");
        surgery.write(pages, "2\n");
        surgery.write("proc/mounts", "hugetlbfs /dev/hugepages-1G hugetlbfs rw,pagesize=2M 0 0\n");
        surgery.examine();
        assertThat(surgery.said("hugepages")).startsWith("warning: 2 hugepages").contains("fault: no hugetlbfs");
        surgery.write(pages, "8\n");
        surgery.write(
                "proc/mounts",
                "proc /proc proc rw 0 0\nhugetlbfs /dev/hugepages-1G hugetlbfs rw,mode=777,pagesize=1024M 0 0\n");
        Files.createDirectories(surgery.root.resolve("dev/hugepages-1G"));
        surgery.examine();
        assertThat(surgery.said("hugepages")).startsWith("ok: 8 hugepages");
    }

    @Test
    void aHeldBoardAndADeadOneAreToldApartAndNoCardIsOpened() throws IOException {
        surgery.hold(0);
        LabControls.mark(surgery.board(1), SimulatedBoard.Condition.OFF_THE_BUS);
        Path heartbeat = surgery.root.resolve(
                "sys/class/tenstorrent/tenstorrent!" + surgery.board(1).node() + "/tt_heartbeat");
        await().until(() -> Files.readString(heartbeat).startsWith("4294967295"));
        surgery.tryHardware(null, question -> Optional.empty());
        assertThat(surgery.said("boards").lines())
                .satisfiesExactly(
                        held -> assertThat(held)
                                .startsWith("warning")
                                .endsWith("pid " + ProcessHandle.current().pid() + " has it open"),
                        dead -> assertThat(dead).startsWith("fault").contains("off the bus"));
        assertThat(surgery.said("hardware")).startsWith("unknown: nothing was tried");
    }

    @Test
    void anOldDriversSerialsAreTakenFromASnapshotOnlyWhenNoTestCanBeRunning() throws IOException {
        Path attributes = surgery.root.resolve("sys/class/tenstorrent/tenstorrent!0");
        Files.move(attributes.resolve("tt_serial"), attributes.resolve("hidden"));
        surgery.edit(
                "tt-smi",
                "read -r serial <\"$attributes/tt_serial\"",
                "serial=$(cat \"$attributes\"/{tt_serial,hidden} 2>/dev/null)");
        surgery.examine();
        assertThat(surgery.said("boards")).contains("ok: " + surgery.board(1).serial());
        try (var unused = surgery.lockAsAgent(0)) {
            surgery.examine();
            assertThat(surgery.said("boards")).contains("agent other", "unknown: the driver does not show");
        }
        surgery.hold(0);
        surgery.examine();
        assertThat(surgery.said("boards")).contains("unknown: the driver does not show");
    }

    @Test
    void aCheckoutIsSearchedForWhatVerdictsRestOn() throws IOException {
        surgery.write(
                "tt_metal/llrt/llrt.cpp", "TT_THROW(\"Timeout ({} ms) waiting for physical cores to finish: {}.\");");
        assertThat(doctor(surgery.host.agentConfig(), "--metal", surgery.root)
                        .exited(0)
                        .out())
                .contains("no source has 'TT_VISIBLE_DEVICES'", "no source has 'failed to initialize FW'")
                .doesNotContain("physical cores");
    }

    @Test
    void aPathInAdviceIsOneWord() throws IOException {
        Path token = Files.writeString(folder.resolve("my token"), "");
        Files.setPosixFilePermissions(token, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(doctor(surgery.host.agentConfig(), "--server", "http://127.0.0.1:1", "--token-file", token)
                        .exited(1)
                        .out())
                .contains("chmod o-r '" + token + "'", "is empty");
    }
}
