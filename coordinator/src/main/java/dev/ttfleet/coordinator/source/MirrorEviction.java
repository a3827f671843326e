package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.git.GitException;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.thread.SteadyClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the mirrors that no job needs, and in the others the kept commits and uploads that none needs. */
final class MirrorEviction {
    private static final Logger LOG = LoggerFactory.getLogger(MirrorEviction.class);

    private final Mirrors mirrors;
    private final Submodules submodules;
    private final Instant steadyLimit;
    private final Instant wallLimit;

    /** What was used within {@code grace} stays. */
    MirrorEviction(Mirrors mirrors, Submodules submodules, Duration grace) {
        this.mirrors = mirrors;
        this.submodules = submodules;
        this.steadyLimit = SteadyClock.SYSTEM.instant().minus(grace);
        this.wallLimit = Instant.now().minus(grace);
    }

    /** {@code named} has the ids of the commits that jobs name, and the last 12 digits of their mirrors' names. */
    void apply(Set<String> named) {
        try {
            List<Mirror> all = mirrors.all();
            Set<String> needed =
                    withSubmodules(named, all.stream().filter(Mirror::exists).toList());
            for (Mirror mirror : all) {
                Optional<Mirror.Turn> turn = mirror.tryTurn();
                if (turn.isPresent()) {
                    try (var held = turn.get()) {
                        evict(mirror, needed);
                    } catch (IOException e) {
                        LOG.warn("Cannot tidy the mirror {}: {}", mirror.name(), e.getMessage());
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot delete unused sources: " + e.getMessage(), e);
        }
    }

    private Set<String> withSubmodules(Set<String> named, List<Mirror> all) throws IOException {
        var needed = new HashSet<>(named);
        for (Mirror mirror : all) {
            keptIn(mirror).stream()
                    .filter(it -> mirror.keptSince(it, steadyLimit))
                    .forEach(needed::add);
        }
        for (Set<String> fresh = Set.copyOf(needed); !fresh.isEmpty(); ) {
            var pinned = new HashSet<String>();
            for (Mirror mirror : all) {
                for (String commit : commitsAmong(fresh, mirror)) {
                    try {
                        pinned.addAll(submodules.pinnedBy(mirror, commit));
                    } catch (GitException e) {
                        if (!String.valueOf(e.getMessage()).contains("bad config line")) {
                            throw e;
                        }

                        LOG.debug("No job can check out the submodules of {}", commit, e);
                    }
                }
            }
            pinned.removeAll(needed);
            needed.addAll(pinned);
            fresh = pinned;
        }
        return needed;
    }

    private void evict(Mirror mirror, Set<String> needed) throws IOException {
        List<String> kept = mirror.exists() ? keptIn(mirror) : List.of();
        List<String> unused = kept.stream()
                .filter(it -> !needed.contains(it) && !mirror.keptSince(it, steadyLimit))
                .toList();
        boolean named = needed.contains(mirror.name().replaceFirst(".*-", ""));
        if (!mirror.exists() || (!named && unused.size() == kept.size() && isIdle(mirror))) {
            LOG.info("Deleting the mirror {}, which no job needs", mirror.name());
            mirror.delete();
            submodules.forget();
        } else if (!unused.isEmpty()) {
            LOG.info(
                    "Releasing {} of the mirror {}, which no job needs",
                    Nouns.count(unused.size(), "commit"),
                    mirror.name());
            mirror.release(unused);
            submodules.forget();
            prune(mirror, needed);
        }
    }

    /** The files' times tell of an earlier coordinator's use. */
    private boolean isIdle(Mirror mirror) {
        return !mirror.usedSince(steadyLimit)
                && Stream.of("", "FETCH_HEAD")
                        .allMatch(name ->
                                mirror.folder().resolve(name).toFile().lastModified() < wallLimit.toEpochMilli());
    }

    private void prune(Mirror mirror, Set<String> needed) throws IOException {
        // A job may name a commit that only a released one, or a branch that has moved, led to.
        List<String> named = commitsAmong(needed, mirror);
        for (String commit : ask(mirror, named, "rev-list", "--stdin", "--not", "--all")
                .filter(needed::contains)
                .toList()) {
            mirror.keep(commit);
        }
        mirror.git().withTimeout(Duration.ofHours(2)).run("gc", "--quiet", "--prune=@" + wallLimit.getEpochSecond());
        new LfsStore(mirror).keepOnly(keptIn(mirror), wallLimit);
    }

    private static List<String> keptIn(Mirror mirror) throws IOException {
        return mirror.git()
                .text("for-each-ref", "--format=%(objectname)", Mirror.KEPT)
                .lines()
                .toList();
    }

    private static List<String> commitsAmong(Set<String> ids, Mirror mirror) throws IOException {
        return ask(
                        mirror,
                        ids.stream().filter(it -> it.length() == 40).toList(),
                        "cat-file",
                        "--batch-check=%(objectname) %(objecttype)")
                .filter(line -> line.endsWith(" commit"))
                .map(line -> line.substring(0, 40))
                .toList();
    }

    private static Stream<String> ask(Mirror mirror, List<String> ids, String... command) throws IOException {
        byte[] input =
                ids.stream().map(it -> it + "\n").collect(Collectors.joining()).getBytes(StandardCharsets.UTF_8);
        return mirror.git().withInput(input).text(command).lines();
    }
}
