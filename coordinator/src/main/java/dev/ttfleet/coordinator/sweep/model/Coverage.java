package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.text.Nouns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What automatic hooks reached of a test's kernels, and what they did not. */
public final class Coverage {
    private Coverage() {}

    /** A sentence for each part of the kernels in which no delay is tried, on the architectures that the sweep runs on. */
    public static List<String> gaps(SourceVersion version, Collection<String> archs) {
        if (!(version.hooks() instanceof AutoHooks hooks) || hooks.awaitsFirstRun()) {
            return List.of();
        }
        var gaps = new ArrayList<String>();
        var actorsByHeaders = new LinkedHashMap<List<String>, List<String>>();
        hooks.scanned().stream()
                .filter(it -> !it.missing().isEmpty())
                .forEach(it -> actorsByHeaders
                        .computeIfAbsent(it.missing(), unused -> new ArrayList<>())
                        .add(it.kernel().actor()));
        actorsByHeaders.forEach(
                (headers, actors) -> gaps.add(
                        "Could not follow " + Nouns.some(headers)
                                + ", so no synchronisation call in there was delayed for " + String.join(", ", actors)
                                + ". A header must be a file of the source, and in sweep.include_dirs if the compiler does not show where it is."));
        Discovery discovery = hooks.discovery();
        if (discovery != null) {
            gaps.addAll(discovery.gaps());
            archs.stream()
                    .filter(arch -> !discovery.archs().contains(arch))
                    .forEach(arch ->
                            gaps.add("The first " + arch + " board came after the sites were found, so those that only "
                                    + arch + " compiles are not swept."));
        }
        return version.ref() == null
                ? gaps
                : gaps.stream().map(it -> "At " + version.ref() + ": " + it).toList();
    }

    /** One actor's part of the JSON report's {@code coverage}. */
    public record Row(
            @Nullable String ref,
            String actor,
            int sites,
            List<String> notCompiled,
            Map<String, String> sameAddress,
            List<Refusal> refusals,
            List<String> missingHeaders) {}

    public static Stream<Row> rows(SourceVersion version) {
        if (!(version.hooks() instanceof AutoHooks hooks) || hooks.discovery() == null) {
            return Stream.empty();
        }
        Discovery discovery = hooks.discovery();
        return hooks.scanned().stream().map(actor -> {
            var dead = new ArrayList<String>();
            var same = new TreeMap<String, String>();
            for (Discovery.Omitted site : discovery.omitted()) {
                if (site.actor().equals(actor.kernel().actor())) {
                    Optional.ofNullable(site.sameAs())
                            .ifPresentOrElse(other -> same.put(site.site(), other), () -> dead.add(site.site()));
                }
            }
            return new Row(
                    version.ref(),
                    actor.kernel().actor(),
                    actor.sites().size(),
                    dead,
                    same,
                    actor.refusals(),
                    actor.missing());
        });
    }
}
