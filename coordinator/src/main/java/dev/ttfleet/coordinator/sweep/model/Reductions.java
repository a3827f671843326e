package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The ways in which {@code minimize} may make a case smaller. */
public record Reductions(List<Parameter> parameters, List<Patch> patches) {
    public static final Reductions NONE = new Reductions(List.of(), List.of());

    /**
     * An environment variable that the test reads.
     *
     * @param values from the one that the sweep runs with down to the smallest
     */
    public record Parameter(String name, List<String> values) {}

    /** A unified diff against the tree's root. */
    public record Patch(String name, String text) {}

    /** The variables as they are before anything has shrunk. */
    public Map<String, String> startingValues() {
        return parameters.stream()
                .collect(Collectors.toMap(Parameter::name, it -> it.values().get(0)));
    }
}
