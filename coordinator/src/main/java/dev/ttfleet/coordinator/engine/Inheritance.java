package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.store.JobId;
import dev.ttfleet.coordinator.store.Journal;
import dev.ttfleet.coordinator.store.JournalCopy;
import dev.ttfleet.coordinator.store.Readers;
import dev.ttfleet.coordinator.store.Store;
import java.util.Objects;
import java.util.concurrent.CompletionException;

/**
 * Submits a job that starts with all that its parent learnt. That may be a million results, so it runs away from the deciding
 * thread, and gives that only short steps.
 */
final class Inheritance {
    private final DecidingThread decider;
    private final Readers readers;

    Inheritance(DecidingThread decider, Readers readers) {
        this.decider = decider;
        this.readers = readers;
    }

    JobStatus submit(JobOrder order) {
        JobId parent = decider.read((core, now) -> core.jobs().idOf(Objects.requireNonNull(order.parent())))
                .join();
        Admissions.Draft heir = decider.call((core, now) -> core.jobs().expect(order, parent, now))
                .join();
        try {
            copy(parent, heir.id());
            Store writer = decider.read((core, now) -> core.store()).join();
            Journal read = readers.read(store -> store.journal(heir.id()).replay(heir.planner(), writer));
            return decider.call((core, now) -> core.jobs().arrived(heir, read, now))
                    .join();
        } catch (RuntimeException e) {
            Throwable cause = e instanceof CompletionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
            decider.change((core, now) -> core.jobs().abandon(heir, String.valueOf(cause.getMessage()), now));
            throw e;
        }
    }

    private void copy(JobId parent, JobId heir) {
        var copy = new JournalCopy(parent, heir);
        boolean whole = false;
        while (!whole) {
            whole = decider.call((core, now) -> {
                        if (core.store().jobs().isEvicted(parent)) {
                            throw new ConflictException(
                                    "job " + parent + " was deleted meanwhile, being older than --keep-jobs");
                        }
                        return copy.step(core.store());
                    })
                    .join();
        }
    }
}
