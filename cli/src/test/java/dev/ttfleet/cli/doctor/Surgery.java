package dev.ttfleet.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.discovery.LockFile;
import dev.ttfleet.agent.config.AgentConfigFile;
import dev.ttfleet.agent.doctor.Diagnosis;
import dev.ttfleet.agent.doctor.Doctor;
import dev.ttfleet.agent.doctor.DoctorOptions;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.SimulatedBoard;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A simulated host, and the doctor's checks of it. */
final class Surgery implements AutoCloseable {
    final Path folder;
    final SimulatedHost host;
    final Path root;
    final List<Diagnosis> checks = new ArrayList<>();
    final List<String> questions = new ArrayList<>();
    private final Lab lab;

    Surgery(Path folder, Card card, int boards, String smiVersion) throws IOException {
        this.folder = folder;
        lab = new Lab(folder);
        host = lab.addHost("alpha", card, boards, smiVersion);
        root = host.folder().resolve("root");
    }

    SimulatedBoard board(int index) {
        return host.boards().get(index);
    }

    void write(String file, String text) throws IOException {
        AtomicFile.write(root.resolve(file), text.getBytes(StandardCharsets.UTF_8));
    }

    void edit(String file, String from, String to) throws IOException {
        Path path = host.folder().resolve(file);
        assertThat(path).content().contains(from);
        Files.writeString(path, Files.readString(path).replace(from, to));
    }

    /** This process holds the board from now on. */
    void hold(int index) throws IOException {
        write(
                "proc/driver/tenstorrent/" + board(index).node() + "/pids",
                ProcessHandle.current().pid() + "\n");
    }

    LockFile lockAsAgent(int index) throws IOException {
        return LockFile.take(
                root.resolve("dev/shm"), "ttfleet-" + board(index).serial() + ".lock", "rw-rw-rw-", "other");
    }

    void examine() throws IOException {
        try (Doctor doctor = doctor()) {
            doctor.examine();
        }
    }

    void tryHardware(@Nullable String board, Doctor.Consent consent) throws IOException {
        try (Doctor doctor = doctor()) {
            doctor.tryHardware(
                    doctor.examine(),
                    board,
                    question -> {
                        questions.add(question);
                        return consent.refusal(question);
                    },
                    line -> {});
        }
    }

    private Doctor doctor() throws IOException {
        checks.clear();
        var options = new DoctorOptions(
                "alpha",
                AgentConfigFile.read(host.agentConfig()),
                System.getenv(),
                null,
                null,
                null,
                new DoctorOptions.Ports(0, 0, null, null));
        return new Doctor(options, Files.createTempDirectory(folder, "scratch"), checks::add);
    }

    /** The checks of one subject, as "status: text" lines. */
    String said(String name) {
        return checks.stream()
                .filter(check -> check.name().equals(name))
                .map(check -> Json.word(check.status()) + ": " + check.text())
                .collect(Collectors.joining("\n"));
    }

    @Override
    public void close() throws IOException {
        lab.close();
        assertThat(LabControls.misuse(host)).isEmpty();
        assertThat(checks)
                .allMatch(check -> (check.mend() == null)
                        == (check.status() == Diagnosis.Status.OK || check.status() == Diagnosis.Status.SKIPPED));
    }
}
