package dev.ttfleet.agent.board;

import dev.ttfleet.agent.board.discovery.OwnChips;
import dev.ttfleet.agent.board.reset.DriverTimeouts;
import dev.ttfleet.agent.board.reset.Tools;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.link.LogId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The driver's files and a tt-smi that writes down its calls, in a folder. */
public final class FakeDriver implements AutoCloseable {
    final Path root;
    final List<String> log = Collections.synchronizedList(new ArrayList<>());
    final List<LogId> logIds = new ArrayList<>();
    private final Set<Path> beating = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final List<Hardware> agents = new ArrayList<>();
    private final Processes processes;
    private long beat;
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");

    FakeDriver(Path root) throws IOException {
        this.root = root;
        this.processes = Processes.open(root.resolve("data"), null, null);
        smi("6.2.1", "");
        var unused = ticker.scheduleWithFixedDelay(this::tick, 0, 5, TimeUnit.MILLISECONDS);
    }

    private synchronized void tick() {
        beating.forEach(file -> write(file, Long.toString(++beat)));
    }

    /** {@code script} runs for every call but {@code -v}. */
    void smi(String version, String script) throws IOException {
        write(
                root.resolve("tt-smi"),
                "#!/bin/bash\nif [ \"$1\" = -v ]; then echo '" + version + "'; exit; fi\ncd '" + root
                        + "'\necho \"$* visible=${TT_VISIBLE_DEVICES-unset}\" >> calls\n" + script);
        Files.setPosixFilePermissions(root.resolve("tt-smi"), PosixFilePermissions.fromString("rwx------"));
    }

    /** What an agent's death and the next one's start do to its commands. */
    void killCommands() throws IOException {
        Processes.open(root.resolve("data"), null, null).close();
    }

    List<String> calls() throws IOException {
        return Files.exists(root.resolve("calls")) ? Files.readAllLines(root.resolve("calls")) : List.of();
    }

    Path attributes(String pci, int node) {
        return root.resolve("sys/bus/pci/devices/" + pci + "/tenstorrent/tenstorrent!" + node);
    }

    /** A chip as the oldest drivers show it: a node and no more. */
    void bareChip(String pci, int node) throws IOException {
        Files.createDirectories(attributes(pci, node));
        write(root.resolve("dev/tenstorrent/" + node), "");
    }

    void chip(String pci, int node, String type, String serial) throws IOException {
        bareChip(pci, node);
        Path attributes = attributes(pci, node);
        write(attributes.resolve("tt_card_type"), type);
        write(attributes.resolve("tt_serial"), serial.toUpperCase(Locale.ROOT));
        write(attributes.resolve("tt_asic_id"), "A50000000000000" + pci.charAt(6));
        write(attributes.resolve("tt_fw_bundle_ver"), "19.4.0.0");
        write(attributes.resolve("tt_heartbeat"), "0");
        beating.add(attributes.resolve("tt_heartbeat"));
        hold(node, "");
    }

    synchronized void remove(String pci, int node) throws IOException {
        beating.remove(attributes(pci, node).resolve("tt_heartbeat"));
        Folders.delete(root.resolve("sys/bus/pci/devices/" + pci));
        Folders.delete(root.resolve("dev/tenstorrent/" + node));
    }

    synchronized void stopHeartbeat(String pci, int node, String at) {
        beating.remove(attributes(pci, node).resolve("tt_heartbeat"));
        write(attributes(pci, node).resolve("tt_heartbeat"), at);
    }

    void hold(int node, String pids) {
        write(root.resolve("proc/driver/tenstorrent/" + node + "/pids"), pids);
    }

    public static void write(Path file, String text) {
        try {
            AtomicFile.write(file, (text.isEmpty() ? "" : text + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Hardware agent(String name, AgentConfig.Resets resets) {
        AgentConfig config = AgentConfig.DEFAULT.withHardware(root.resolve("tt-smi"), root, resets);
        var tools = new Tools(processes, root.resolve("data/" + name), name, config, System.getenv());
        var hardware = new Hardware(
                name,
                config,
                OwnChips.ALL,
                tools,
                processes,
                this::open,
                new DriverTimeouts(Duration.ofMillis(300), Duration.ofMillis(700)));
        agents.add(hardware);
        return hardware;
    }

    /** Each is a few seconds after the last. */
    List<Survey.Sighting> survey(Hardware hardware) {
        now = now.plusSeconds(3);
        return hardware.survey(now).sightings();
    }

    private Log open(LogId id) {
        logIds.add(id);
        return new Log() {
            @Override
            public void line(String text) {
                log.add(text);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public synchronized void close() {
        beating.clear();
        ticker.shutdown();
        agents.forEach(Hardware::close);
        processes.close();
    }
}
