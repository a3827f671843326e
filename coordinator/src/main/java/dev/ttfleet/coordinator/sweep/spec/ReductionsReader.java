package dev.ttfleet.coordinator.sweep.spec;

import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.spec.Variables;
import dev.ttfleet.coordinator.sweep.model.Reductions;
import dev.ttfleet.coordinator.sweep.patch.UnifiedPatches;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads what {@code minimize} may shrink, from a job file's {@code sweep.minimize} or from the request. */
public final class ReductionsReader {
    private static final int MOST = 64;

    private ReductionsReader() {}

    /**
     * Reads {@code parameters} and {@code patches}, and checks that the patches apply.
     *
     * @param env the test's own variables
     */
    public static Reductions read(Value section, Map<String, String> env, Function<String, Optional<byte[]>> files) {
        var parameters = new ArrayList<Reductions.Parameter>();
        section.optional("parameters")
                .ifPresent(listed ->
                        listed.entries().forEach((name, values) -> parameters.add(parameter(name, values, env))));
        List<Value> patches = section.optional("patches").map(Value::list).orElse(List.of());
        if (parameters.size() + patches.size() > MOST) {
            throw section.refuse("may have " + MOST + " parameters and patches in all");
        }
        return new Reductions(
                parameters, patches.stream().map(it -> patch(it, files)).toList());
    }

    private static Reductions.Parameter parameter(String name, Value listed, Map<String, String> env) {
        Variables.checkName(name, listed);
        List<String> values = listed.isList()
                ? listed.list().stream().map(Value::text).distinct().toList()
                : IntStream.iterate(listed.integer(2, Integer.MAX_VALUE), it -> it > 0, it -> it / 2)
                        .mapToObj(Integer::toString)
                        .toList();
        if (values.size() < 2 || values.size() > MOST) {
            throw listed.refuse("must list from 2 to " + MOST
                    + " values, the present one first and the smallest last; or be one number, to be halved");
        }
        if (!values.get(0).equals(env.getOrDefault(name, values.get(0)))) {
            throw listed.refuse("must start with the value that the test runs with, which test.env gives");
        }
        return new Reductions.Parameter(name, values);
    }

    private static Reductions.Patch patch(Value item, Function<String, Optional<byte[]>> files) {
        Reductions.Patch patch;
        if (item.isMap()) {
            item.only("name", "text");
            patch = new Reductions.Patch(
                    item.required("name").text(), item.required("text").text());
        } else {
            String path = item.pathInTree();
            byte[] text = files.apply(path)
                    .orElseThrow(
                            () -> item.refuse(
                                    "is " + path
                                            + ", and the source has no such file; commit it, or give it to ttfleet minimize with --patch"));
            patch = new Reductions.Patch(path, new String(text, StandardCharsets.UTF_8));
        }
        UnifiedPatches.read(patch.text(), files, item);
        return patch;
    }
}
