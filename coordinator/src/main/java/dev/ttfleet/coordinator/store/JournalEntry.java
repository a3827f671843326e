package dev.ttfleet.coordinator.store;

import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;

/** One thing that a planner was told. */
sealed interface JournalEntry {
    void tell(Planner planner);

    record Counted(Observation observation) implements JournalEntry {
        @Override
        public void tell(Planner planner) {
            planner.observe(observation);
        }
    }

    record Answer(String key, String json) implements JournalEntry {
        @Override
        public void tell(Planner planner) {
            planner.learn(key, json);
        }
    }
}
