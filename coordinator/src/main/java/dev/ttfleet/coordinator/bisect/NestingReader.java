package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.pins.Nesting.Located;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.PatternReader;
import dev.ttfleet.coordinator.job.spec.Variables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys of the {@code bisect} section that are about pins, the revert and repairs. */
final class NestingReader {
    private static final int MAX_PINS = 16;
    private static final int MAX_REPAIRS = 6;
    private static final Duration FIXER_TIMEOUT = Duration.ofMinutes(10);
    private static final String SHIPPED_FIXER = "claude";

    private final Value section;
    private final List<Pin> pins;
    private final List<List<Pin>> beside;
    private final List<String> overlaid;
    private final Nesting.@Nullable Fixer fixer;
    private final int maxRepairs;

    /** Checks all that needs no git. */
    NestingReader(Value section) {
        this.section = section;
        List<Value> entries = section.optional("pins").map(Value::list).orElse(List.of());
        List<List<Pin>> levels = entries.stream().map(NestingReader::level).toList();
        this.pins = levels.stream().map(level -> level.get(0)).toList();
        this.beside =
                levels.stream().map(level -> level.subList(1, level.size())).toList();
        for (int depth = 0; depth < pins.size() - 1; depth++) {
            if (pins.get(depth).isVersion()) {
                throw entries.get(depth)
                        .refuse(
                                "starts with a pin that has no repo, so no pins lie below it; list it after the pin that holds the next");
            }
        }
        this.overlaid = section.optional("with").map(Value::list).orElse(List.of()).stream()
                .map(NestingReader::path)
                .toList();
        if (pins.size() > MAX_PINS) {
            throw section.required("pins").refuse("has more than the limit of " + MAX_PINS + " levels");
        }
        for (String key : List.of("fixer", "fix_ref", "max_repairs")) {
            if (pins.isEmpty() && section.optional(key).isPresent()) {
                throw section.required(key)
                        .refuse(
                                "applies only to the commits of a pinned dependency; add pins or a preset, or leave it out");
            }
        }
        this.fixer = section.optional("fixer").map(NestingReader::fixer).orElse(null);
        this.maxRepairs = section.optional("max_repairs")
                .map(value -> value.integer(0, 100))
                .orElse(MAX_REPAIRS);
    }

    /** Null for a bisect that tests its commits as they are. */
    @Nullable
    Nesting freeze(Range range, Sources sources) {
        if (pins.isEmpty() && overlaid.isEmpty() && section.optional("revert").isEmpty()) {
            return null;
        }
        if (!pins.isEmpty()
                && Stream.of(range.bad(), range.bad().at(range.good().id()))
                        .allMatch(end -> pins.get(0).valueAt(end, sources).isEmpty())) {
            throw section.required("pins")
                    .list()
                    .get(0)
                    .refuse("is not found: neither end has " + pins.get(0).describe());
        }
        return new Nesting(
                pins,
                beside,
                overlaid.isEmpty() ? null : overlay(range, sources),
                section.optional("revert")
                        .map(ref -> locate(ref, range.bad(), pins.size(), sources))
                        .orElse(null),
                section.optional("fix_ref")
                        .map(ref -> locate(ref, range.bad(), pins.size() - 1, sources))
                        .orElse(null),
                fixer,
                maxRepairs);
    }

    private Nesting.Overlay overlay(Range range, Sources sources) {
        try {
            Checkout from = section.optional("with_from")
                    .map(ref -> sources.freeze(range.bad(), ref.text()))
                    .orElse(range.bad());
            return new Nesting.Overlay(
                    from, overlaid, sources.rewrites().overlay(range.bad(), from.commit(), overlaid));
        } catch (SourceException e) {
            throw section.required("with").refuse("cannot be used: " + e.getMessage());
        }
    }

    /** The outermost repository that has the commit. Only if none has it are their remotes asked, the innermost first. */
    private Located locate(Value ref, Checkout root, int deepest, Sources sources) {
        var repositories = new ArrayList<Checkout>();
        try {
            for (Checkout next = root; next != null; ) {
                Optional<Checkout> known = sources.rewrites().known(next, ref.text());
                if (known.isPresent()) {
                    return withParent(
                            ref,
                            repositories.size(),
                            sources.freeze(next, known.get().commit()),
                            sources);
                }
                repositories.add(next);
                next = repositories.size() > deepest
                                || pins.get(repositories.size() - 1).isVersion()
                        ? null
                        : pins.get(repositories.size() - 1)
                                .resolve(next, sources)
                                .orElse(null);
            }
            for (int depth = repositories.size() - 1; depth >= 0; depth--) {
                Optional<Checkout> fetched = fetch(repositories.get(depth), ref.text(), sources);
                if (fetched.isPresent()) {
                    return withParent(ref, depth, fetched.get(), sources);
                }
            }
        } catch (SourceException e) {
            throw ref.refuse("cannot be used: " + e.getMessage());
        }
        throw ref.refuse("names no commit of "
                + repositories.stream().map(Checkout::repo).collect(Collectors.joining(" or ")));
    }

    private static Optional<Checkout> fetch(Checkout sibling, String ref, Sources sources) {
        try {
            return Optional.of(sources.freeze(sibling, ref));
        } catch (SourceException e) {
            if (e.refAtFault()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Located withParent(Value ref, int depth, Checkout commit, Sources sources) {
        if (sources.commit(commit).parents().isEmpty()) {
            throw ref.refuse("has no parent in " + commit.repo() + ", so it is no change");
        }
        return new Located(depth, commit);
    }

    private static List<Pin> level(Value level) {
        if (level.list().isEmpty() || level.list().size() > MAX_PINS) {
            throw level.refuse("must be a pin, or a list of up to " + MAX_PINS + " pins of one repository");
        }
        return level.list().stream().map(NestingReader::pin).toList();
    }

    private static Pin pin(Value pin) {
        if (pin.optional("submodule").isPresent()) {
            return new Pin("", path(pin.only("submodule").required("submodule")), null, null, null);
        }
        pin.only("file", "variable", "pattern", "repo", "path", "name", "submodule");
        Optional<Value> variable = pin.optional("variable");
        Optional<Value> pattern = pin.optional("pattern");
        if (variable.isPresent() == pattern.isPresent()) {
            throw pin.refuse("needs either a CMake variable or a pattern, or else only submodule");
        }
        Optional<Value> name = pin.optional("name");
        if (name.isPresent()
                && (pin.optional("repo").isPresent() || pin.optional("path").isPresent())) {
            throw name.get().refuse("is for a pin that is no repository; leave out either it, or repo and path");
        }
        return new Pin(
                name.map(Value::text).orElseGet(() -> repo(pin.required("repo"))),
                name.isPresent() ? "" : path(pin.required("path")),
                path(pin.required("file")),
                variable.map(Value::text).orElse(null),
                pattern.map(PatternReader::read).orElse(null));
    }

    private static String path(Value value) {
        String path = value.pathInTree();
        if (path.isEmpty() || List.of(path.split("/", -1)).contains(".git")) {
            throw value.refuse("must be a path below the repository's root");
        }
        return path;
    }

    private static String repo(Value value) {
        String repo = value.text().strip();
        if (!repo.matches("/.*|[^-/][^/]*:.*")) {
            throw value.refuse("must be a URL or an absolute path, spelled as the build spells it");
        }
        if (!Credentials.strip(repo).equals(repo)) {
            throw value.refuse("must hold no credentials; give those to the coordinator's git");
        }
        return repo;
    }

    private static Nesting.Fixer fixer(Value fixer) {
        String command =
                Variables.value(fixer.isMap() ? fixer.only("command", "timeout").required("command") : fixer);
        Duration timeout =
                fixer.isMap() ? fixer.optional("timeout").map(Value::duration).orElse(FIXER_TIMEOUT) : FIXER_TIMEOUT;
        return new Nesting.Fixer(
                command.strip().equals(SHIPPED_FIXER) ? Resource.text(NestingReader.class, "claude-fixer.sh") : command,
                timeout);
    }

    /** For a dry run. It reads the outermost pins alone, so that no dependency has to be cloned. */
    static List<String> moves(Nesting nesting, Range range, Sources sources) {
        return nesting.pins().isEmpty()
                ? List.of()
                : nesting.pinsAt(0).stream()
                        .map(pin -> move(pin, range, sources))
                        .toList();
    }

    private static String move(Pin pin, Range range, Sources sources) {
        Function<String, String> valueAt = commit -> pin.valueAt(range.bad().at(commit), sources)
                .map(value -> value.matches("\\p{XDigit}+") ? CommitGraph.shorten(value) : value)
                .orElse("none");
        String old = valueAt.apply(range.good().id());
        String now = valueAt.apply(range.bad().commit());
        return old.equals(now)
                ? "Both ends pin " + pin.name() + " at " + old
                : "The pin of " + pin.name() + " moves " + old + ".." + now;
    }
}
