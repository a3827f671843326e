package dev.ttfleet.coordinator.job;

import java.util.List;
import java.util.Optional;

/** The kinds of job that a coordinator runs. */
public record JobKinds(List<JobKind<?>> all) {
    public JobKinds {
        all = List.copyOf(all);
    }

    public Optional<JobKind<?>> find(String name) {
        return all.stream().filter(kind -> kind.name().equals(name)).findFirst();
    }

    public List<String> names() {
        return all.stream().map(JobKind::name).toList();
    }
}
