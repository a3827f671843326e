package dev.ttfleet.coordinator.sweep.spec;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Escalations;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import java.util.LinkedHashSet;
import java.util.List;

/** Reads the escalations of a job file, or of a request to widen a finished sweep. */
public final class EscalationsReader {
    private static final int MOST_PAIRS = 100_000;
    private static final int MOST_CORES = 256;

    private EscalationsReader() {}

    /**
     * Reads the steps under one key, with {@code max_pairs} and {@code cores} beside it.
     *
     * @param earlier gives what the section leaves out
     */
    public static Escalations read(Value section, String key, List<SourceVersion> versions, Escalations earlier) {
        var steps = new LinkedHashSet<Escalation>();
        for (Value item : section.optional(key).map(Value::list).orElse(List.of())) {
            Escalation step = item.choice(Escalation.class);
            for (SourceVersion version : versions) {
                step.obstacleIn(version).ifPresent(obstacle -> {
                    throw item.refuse("is " + Json.word(step) + ", which " + obstacle);
                });
            }
            steps.add(step);
        }
        return new Escalations(
                List.copyOf(steps),
                0,
                section.optional("max_pairs")
                        .map(it -> it.integer(1, MOST_PAIRS))
                        .orElse(earlier.pairBudget()),
                section.optional("cores").map(EscalationsReader::cores).orElse(earlier.cores()),
                null);
    }

    private static List<TensixCore> cores(Value list) {
        List<TensixCore> cores =
                list.list().stream().map(EscalationsReader::core).distinct().toList();
        if (cores.isEmpty() || cores.size() > MOST_CORES) {
            throw list.refuse("must list from 1 to " + MOST_CORES + " cores, as in [{x: 1, y: 0}]");
        }
        return cores;
    }

    private static TensixCore core(Value core) {
        if (!core.isMap()) {
            throw core.refuse("must be a core's logical coordinates, as in {x: 1, y: 0}");
        }
        core.only("x", "y");
        return new TensixCore(
                core.required("x").integer(0, 255), core.required("y").integer(0, 255));
    }
}
