package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.LoggerFactory;

/** Hosts that speak the agents' sync call in real time and run nothing. All their state but the counts of logs belongs to one thread. */
public final class SimulatedRack implements AutoCloseable {
    static final int BOARDS_PER_HOST = 8;

    final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    final Random random = new Random(1);
    final Habits habits;
    final Wire wire;
    final Evidence evidence;
    private final List<SimulatedHost> hosts = new ArrayList<>();
    final LongAdder logsStored = new LongAdder();
    final LongAdder logsLost = new LongAdder();
    long points;
    long results;
    long syncs;

    /** How hosts reach the coordinator. */
    public interface Wire extends AutoCloseable {
        @Override
        default void close() {}

        CompletableFuture<SyncReply> sync(SyncRequest request);

        CompletableFuture<LogBatch.Receipt> ship(String host, LogBatch logs);
    }

    /**
     * How hosts behave.
     *
     * @param unit zero for units that end as they come; those write no log
     * @param blackholes how many of the hosts have the other architecture
     * @param mostPoints after so many first measurements, those that start never end
     */
    public record Habits(int hosts, int boardsEach, int blackholes, Duration unit, Duration build, long mostPoints) {
        public static Habits instant(int hosts, long mostPoints) {
            return new Habits(hosts, BOARDS_PER_HOST, 0, Duration.ZERO, Duration.ZERO, mostPoints);
        }
    }

    /** Totals since the start. */
    record Tally(long nanos, long busyNanos, long results, long syncs, long logs) {}

    /** Starts the hosts. Units of the bisect fail at the bad commits. */
    public SimulatedRack(Habits habits, Set<String> badCommits, Wire wire) {
        this.habits = habits;
        this.wire = wire;
        this.evidence = new Evidence(badCommits, random);
        for (int number = 0; number < habits.hosts(); number++) {
            hosts.add(new SimulatedHost(this, nameOf(number), number < habits.blackholes() ? "blackhole" : "wormhole"));
        }
        hosts.forEach(host -> after(Duration.ZERO, host::start));
    }

    static String nameOf(int host) {
        return "host" + host;
    }

    Tally tally() {
        return CompletableFuture.supplyAsync(
                        () -> {
                            long now = System.nanoTime();
                            return new Tally(
                                    now,
                                    hosts.stream()
                                            .mapToLong(host -> host.busyNanos(now))
                                            .sum(),
                                    results,
                                    syncs,
                                    logsStored.sum());
                        },
                        thread)
                .join();
    }

    void after(Duration time, Runnable step) {
        if (!thread.isShutdown()) {
            var unused = thread.schedule(
                    () -> {
                        try {
                            step.run();
                        } catch (RuntimeException e) {
                            LoggerFactory.getLogger(SimulatedRack.class).error("A simulated host broke", e);
                        }
                    },
                    time.toNanos(),
                    TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
