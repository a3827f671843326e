package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.api.TokenRequest;
import dev.ttfleet.common.api.TokenView;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.coordinator.EmbeddedRack;
import dev.ttfleet.coordinator.access.Authority;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A benchmark's folder, and the coordinator process that runs in it. Closing it kills the one and deletes the other. */
final class Workshop implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(90);
    private static final Duration TICK = Duration.ofMillis(10);

    final Path folder = Files.createTempDirectory("ttfleet-bench");
    final Path data = Files.createDirectory(folder.resolve("data"));
    private final Thread atExit = new Thread(this::clear);
    private List<String> shippedOptions = List.of();
    private volatile Process process;
    private String url;
    private List<String> tls = List.of();
    private String pin = "";

    Workshop() throws IOException {
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /** Call before the start. On loopback, only a certificate of its own makes the coordinator speak HTTPS. */
    void useHttps() throws IOException {
        Authority authority = Authority.create("bench");
        Identity identity = authority.identity("bench", List.of("127.0.0.1"));
        Path chain = Files.writeString(
                folder.resolve("chain.pem"),
                identity.chain().stream().map(Keys::pem).collect(Collectors.joining()));
        tls = List.of(
                "--tls-cert",
                chain.toString(),
                "--tls-key",
                Files.writeString(folder.resolve("key.pem"), Keys.pem(identity.key()))
                        .toString());
        pin = "." + Keys.fingerprint(authority.certificate());
    }

    /** Runs {@code ttfleet coordinator}, and returns the time until it serves. */
    Duration start() throws IOException, InterruptedException {
        String port = freePort();
        Duration took = launch(
                port,
                Stream.concat(
                                Stream.of(
                                        System.getProperty("ttfleet.launcher"),
                                        "coordinator",
                                        "--data",
                                        data.toString(),
                                        "--port",
                                        port,
                                        "--cluster-port",
                                        freePort()),
                                tls.stream())
                        .toList());
        List<String> command = List.of(Files.readString(proc("cmdline")).split("\0"));
        shippedOptions = command.subList(0, command.indexOf("-cp"));
        return took;
    }

    /** Runs an {@link EmbeddedRack}, with the JVM and the options that {@link #start} found. */
    void startWithRack(int hosts, long points) throws IOException, InterruptedException {
        String port = freePort();
        List<String> command = new ArrayList<>(shippedOptions);
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                EmbeddedRack.class.getName(),
                data.toString(),
                port,
                String.valueOf(hosts),
                String.valueOf(points)));
        launch(port, command);
    }

    private Duration launch(String port, List<String> command) throws IOException, InterruptedException {
        Path log = folder.resolve("coordinator.log");
        url = (tls.isEmpty() ? "http" : "https") + "://127.0.0.1:" + port;
        long began = System.nanoTime();
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (!new Server(url, "ttf_none" + pin).healthy()) {
            if (!process.isAlive() || System.nanoTime() - began > START_LIMIT.toNanos()) {
                throw new IOException("the coordinator did not start:\n" + Files.readString(log));
            }
            Thread.sleep(TICK.toMillis());
        }
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** Kills it as a crash would, and passes on its complaints. */
    void kill() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.readAllLines(folder.resolve("coordinator.log")).stream()
                .filter(line -> line.contains("ERROR"))
                .forEach(System.err::println);
    }

    /** As {@code admin} or {@code agent}. */
    Server as(String role) throws IOException {
        return new Server(url, Files.readString(data.resolve(role + ".token")).strip() + pin);
    }

    Server newUser(String name) throws IOException {
        return new Server(
                url,
                as("admin")
                                .post("/api/v1/tokens", new TokenRequest(name, Role.USER, null), TokenView.class)
                                .token()
                        + pin);
    }

    /** User and system time of the process and of its children that have ended. */
    Duration cpu() throws IOException {
        String stat = Files.readString(proc("stat"));
        return TICK.multipliedBy(
                Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                        .skip(11)
                        .limit(4)
                        .mapToLong(Long::parseLong)
                        .sum());
    }

    long peakMegabytes() throws IOException {
        return Files.readAllLines(proc("status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000)
                .sum();
    }

    private Path proc(String file) {
        return Path.of("/proc", String.valueOf(process.pid()), file);
    }

    private static String freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return String.valueOf(socket.getLocalPort());
        }
    }

    private void clear() {
        try {
            if (process != null && process.isAlive()) {
                kill();
            }
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        clear();
    }
}
