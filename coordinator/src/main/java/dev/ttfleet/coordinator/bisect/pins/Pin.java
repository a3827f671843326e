package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.text.UserPattern;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a repository names the commit of a dependency: by a CMake variable, by the user's pattern, or as a submodule.
 *
 * @param repo as the build spells it; empty for a submodule, and the name of a version
 * @param path where the dependency is checked out, relative to the repository that holds the pin; empty for a
 *     version that is no commit, such as a wheel's
 * @param file null for a submodule
 */
public record Pin(
        String repo,
        String path,
        @Nullable String file,
        @Nullable String variable,
        @Nullable String pattern) {
    /** The last part of a URL or a path. */
    public static String nameOf(String repo) {
        return repo.replaceFirst("(/?\\.git)?/*$", "").replaceFirst(".*[/:]", "");
    }

    public boolean isVersion() {
        return path.isEmpty();
    }

    /** The dependency's. */
    public String name() {
        return isVersion() ? repo : nameOf(file == null ? path : repo);
    }

    public String describe() {
        return file == null
                ? "the submodule " + path
                : (variable == null ? "the pin of " + name() : variable) + " in " + file;
    }

    /** The pinned ref, as it is written. */
    public Optional<String> valueIn(String text) {
        return spansIn(text).stream().reduce((earlier, later) -> later).map(span -> span.in(text));
    }

    public String rewrite(String text, String value) {
        var rewritten = new StringBuilder(text);
        List<Span> spans = spansIn(text);
        for (int i = spans.size() - 1; i >= 0; i--) {
            rewritten.replace(spans.get(i).start(), spans.get(i).end(), value);
        }
        return rewritten.toString();
    }

    private List<Span> spansIn(String text) {
        if (pattern == null) {
            return new CMakeFile(text).pins(Objects.requireNonNull(variable), repo);
        }
        try {
            return UserPattern.compile("(?m)" + pattern)
                    .lastPlaceIn(text)
                    .map(place -> new Span(place.start(), place.end()))
                    .stream()
                    .toList();
        } catch (UserPattern.TooSlowException e) {
            throw new SourceException(String.valueOf(e.getMessage()));
        }
    }

    public Optional<String> valueAt(Checkout holder, Sources sources) {
        return file == null
                ? resolve(holder, sources).map(Checkout::commit)
                : textAt(holder, sources).flatMap(this::valueIn);
    }

    /** Mirrors the pinned commit. Empty if the holder has no such pin. */
    public Optional<Checkout> resolve(Checkout holder, Sources sources) {
        return file == null
                ? sources.rewrites().submodule(holder, path)
                : valueAt(holder, sources).map(value -> sources.freeze(repo, value));
    }

    /** The holder, pinned to a commit. A tag or a branch is always replaced, since a host's mirror may not have it. */
    Checkout point(Checkout holder, String commit, Sources sources) {
        String value = valueAt(holder, sources)
                .orElseThrow(() ->
                        new SourceException(CommitGraph.shorten(holder.commit()) + " does not have " + describe()));
        if (value.length() >= 7 && commit.startsWith(value)) {
            return holder;
        }
        return set(holder, commit, sources);
    }

    Checkout set(Checkout holder, String value, Sources sources) {
        return file == null
                ? sources.rewrites().link(holder, path, value)
                : sources.rewrites()
                        .write(
                                holder,
                                file,
                                rewrite(textAt(holder, sources).orElseThrow(), value)
                                        .getBytes(StandardCharsets.ISO_8859_1));
    }

    /** The files that differ between two commits in more than this pin. */
    List<String> otherChanges(Checkout from, Checkout to, Sources sources) {
        Function<Checkout, Optional<String>> unpinned =
                holder -> textAt(holder, sources).map(text -> rewrite(text, ""));
        return sources.rewrites().changedFiles(from, to.commit()).stream()
                .filter(changed -> file == null
                        ? !changed.equals(path)
                        : !changed.equals(file) || !unpinned.apply(from).equals(unpinned.apply(to)))
                .toList();
    }

    /** Latin-1 keeps every byte. */
    private Optional<String> textAt(Checkout holder, Sources sources) {
        return sources.read(Source.of(holder), Objects.requireNonNull(file))
                .map(bytes -> new String(bytes, StandardCharsets.ISO_8859_1));
    }
}
