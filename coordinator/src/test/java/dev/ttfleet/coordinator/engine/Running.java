package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.upkeep.Notices;
import dev.ttfleet.coordinator.upkeep.Upkeep;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.nio.file.Path;
import java.util.List;

/** An engine with its upkeep, as a coordinator has them. */
record Running(Engine engine, Upkeep upkeep) implements AutoCloseable {
    static Running in(
            Path data, JobKinds kinds, Sources sources, Retention retention, Webhook webhook, SteadyClock clock) {
        var layout = new DataLayout(data);
        Engine engine = Engine.start(
                layout,
                kinds,
                sources,
                store -> webhook == null ? List.of() : List.of(new Notices(store.notices())),
                clock);
        return new Running(engine, Upkeep.start(engine, layout, sources, retention, webhook, clock));
    }

    @Override
    public void close() {
        upkeep.close();
        engine.close();
    }
}
