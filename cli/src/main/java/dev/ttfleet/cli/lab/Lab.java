package dev.ttfleet.cli.lab;

import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.common.thread.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.digest.DigestUtils;

/** Simulated hosts in a folder. Until it is closed, it does the driver's part: heartbeats tick and dead holders go. */
public final class Lab implements AutoCloseable {
    private final Path folder;
    private final List<SimulatedHost> hosts = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService driver =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("simulated-driver"));
    private final ScheduledFuture<?> ticking;

    public Lab(Path folder) {
        this.folder = folder.toAbsolutePath();
        ticking = driver.scheduleWithFixedDelay(
                () -> boards().forEach(SimulatedBoard::tick), 0, 50, TimeUnit.MILLISECONDS);
    }

    public SimulatedHost addHost(String name, Card card, int boards, String smiVersion) throws IOException {
        String serialPrefix = "%s511fa%02x".formatted(card.serialPrefix(), hosts.size() + 1);
        var host = SimulatedHost.create(folder.resolve(name), card, boards, serialPrefix, smiVersion);
        hosts.add(host);
        return host;
    }

    /**
     * Makes a host, or goes on with the one that an earlier lab left in this folder. Its serials come from its name, so
     * that labs on several machines can join one fleet.
     */
    public SimulatedHost keepHost(String name, int boards) throws IOException {
        Path hostFolder = folder.resolve(name);
        String serialPrefix =
                Card.N150.serialPrefix() + DigestUtils.sha256Hex(name).substring(0, 7);
        SimulatedHost host = Files.exists(hostFolder)
                ? SimulatedHost.open(hostFolder, boards, serialPrefix)
                : SimulatedHost.create(hostFolder, Card.N150, boards, serialPrefix, "6.2.1");
        hosts.add(host);
        return host;
    }

    public List<SimulatedHost> hosts() {
        return List.copyOf(hosts);
    }

    public List<SimulatedBoard> boards() {
        return hosts.stream().flatMap(host -> host.boards().stream()).toList();
    }

    /** Returns once nothing more will be written to the folder. */
    @Override
    public void close() {
        ticking.cancel(false);
        CompletableFuture.runAsync(driver::shutdown, driver).join();
    }
}
