package dev.ttfleet.coordinator;

import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.coordinator.engine.Engine;
import dev.ttfleet.coordinator.scale.SimulatedRack;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A coordinator whose simulated hosts call its engine directly, which lets a million units run in minutes. */
public final class EmbeddedRack {
    private EmbeddedRack() {}

    /** Takes the data folder, the port, the number of hosts, and the number of points to run. Runs until it is killed. */
    public static void main(String[] arguments) throws IOException {
        Engine engine = Coordinator.start(new CoordinatorOptions(
                        Path.of(arguments[0]),
                        "127.0.0.1",
                        Integer.parseInt(arguments[1]),
                        0,
                        0,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null))
                .engine();
        var habits = SimulatedRack.Habits.instant(Integer.parseInt(arguments[2]), Long.parseLong(arguments[3]));
        var unused = new SimulatedRack(habits, Set.of(), new SimulatedRack.Wire() {
            @Override
            public CompletableFuture<SyncReply> sync(SyncRequest request) {
                return engine.sync(request);
            }

            @Override
            public CompletableFuture<LogBatch.Receipt> ship(String host, LogBatch logs) {
                throw new IllegalStateException("units that take no time write no log");
            }
        });
    }
}
