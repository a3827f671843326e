package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Repair;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The builds of one commit in one stage. It tries each strategy until one builds or none is left. */
final class CommitBuilds {
    private final String commit;
    private final List<BuildStep> steps = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private boolean needsStep = true;
    private boolean settled;

    CommitBuilds(String commit) {
        this.commit = commit;
    }

    String commit() {
        return commit;
    }

    /** The index of the step that is being built, or is asked for. */
    int position() {
        return needsStep ? steps.size() : steps.size() - 1;
    }

    /** Empty while the next one is being chosen. */
    Optional<BuildStep> current() {
        return needsStep ? Optional.empty() : Optional.of(steps.get(steps.size() - 1));
    }

    /** The fixer that it waits for, its own or another commit's. */
    Optional<Repair> awaited() {
        return current().filter(step -> !settled).map(BuildStep::repair);
    }

    Optional<Recipe> built() {
        return current().filter(step -> settled).map(BuildStep::recipe);
    }

    BuildStep step(int index) {
        return steps.get(index);
    }

    List<Failure> failures() {
        return List.copyOf(failures);
    }

    boolean settled() {
        return settled;
    }

    void add(BuildStep step) {
        steps.add(step);
        needsStep = false;
    }

    void settle() {
        settled = true;
    }

    void fail(Failure failure) {
        failures.add(failure);
        reconsider();
    }

    void reconsider() {
        needsStep = true;
    }
}
