package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job's {@code sweep} section says about automatic hooks.
 *
 * @param keep patterns with {@code *} and {@code ?}; if there are any, only the sites that one matches are kept
 * @param vocabulary the job's own synchronisation calls, besides the built-in ones
 * @param fillers as listed; see {@link #fillersFor}
 * @param placements at least one
 */
public record SiteOptions(
        List<String> includeDirs,
        List<String> keep,
        List<String> drop,
        List<Line> add,
        List<Word> vocabulary,
        List<Filler> fillers,
        List<Placement> placements) {
    /** The keys of the {@code sweep} section that hold these options, for the caller's check of unknown keys. */
    public static final List<String> KEYS = List.of("include_dirs", "sites", "vocabulary", "fillers", "placements");

    public static final SiteOptions DEFAULT = including(List.of());

    public SiteOptions {
        includeDirs = List.copyOf(includeDirs);
        keep = List.copyOf(keep);
        drop = List.copyOf(drop);
        add = List.copyOf(add);
        vocabulary = List.copyOf(vocabulary);
        fillers = List.copyOf(fillers);
        placements = List.copyOf(placements);
    }

    /**
     * A site that the user adds: the statement at a line.
     *
     * @param actor null for every actor that reaches the line
     */
    public record Line(@Nullable String actor, String file, int line) {}

    /**
     * A synchronisation call, and the roles for which it is one.
     *
     * @param call {@code name}, {@code Scope::name}, {@code .method} or {@code Type.method}; the name may hold {@code *}
     */
    public record Word(String call, List<ActorRole> roles) {
        public Word {
            roles = List.copyOf(roles);
        }
    }

    /** The defaults, with these include folders. */
    public static SiteOptions including(List<String> folders) {
        return new SiteOptions(
                folders, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(Placement.AFTER));
    }

    /** The listed fillers that a role can issue, or its usual one if there is none. */
    public List<Filler> fillersFor(ActorRole role) {
        List<Filler> fitting =
                fillers.stream().filter(it -> it.roles().contains(role)).toList();
        return fitting.isEmpty() ? List.of(Filler.usual(role)) : fitting;
    }
}
