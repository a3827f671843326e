package dev.ttfleet.coordinator.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorEvictionTest {
    /** Takes even what was just used as old. */
    private static final Duration NO_GRACE = Duration.ofSeconds(-5);

    @TempDir
    Path root;

    private GitSources sources;

    @BeforeEach
    void open() {
        sources = GitSources.open(root.resolve("mirrors"), null);
    }

    @AfterEach
    void close() {
        sources.close();
    }

    private static Set<String> naming(Checkout checkout) {
        return Set.of(checkout.commit(), checkout.mirror().replaceFirst(".*-", ""));
    }

    private boolean has(Checkout checkout) throws IOException {
        Path mirror = root.resolve("mirrors").resolve(checkout.mirror() + ".git");
        return Files.exists(mirror) && Git.in(mirror).succeeds("cat-file", "-e", checkout.commit());
    }

    @Test
    void aMirrorStaysWhileAJobNeedsItEvenAsASubmodule() throws IOException {
        Repository inner = Repository.create(root.resolve("inner"));
        Repository outer = Repository.create(root.resolve("outer"));
        outer.pin("lib", inner.url(), inner.commit("a", "inner"));
        Repository other = Repository.create(root.resolve("other"));
        other.commit("a", "other");
        Checkout needed = sources.freeze(outer.url(), "main");
        Checkout unused = sources.freeze(other.url(), "main");
        Checkout submodule =
                sources.submodules(needed.mirror(), needed.commit()).get(0).checkout();

        sources.keepOnly(Set.of(), Duration.ofHours(1));
        assertThat(has(unused)).as("a commit whose job may be on its way").isTrue();
        sources.keepOnly(naming(needed), NO_GRACE);
        assertThat(List.of(has(needed), has(submodule), has(unused))).containsExactly(true, true, false);
        sources.keepOnly(Set.of(), NO_GRACE);
        assertThat(root.resolve("mirrors")).isEmptyDirectory();
        assertThat(sources.read(Source.of(sources.freeze(outer.url(), "main")), "lib/a"))
                .isPresent();
    }

    @Test
    void aCommitThatOnlyItsJobKeptGoesWithTheJob() throws IOException {
        Repository repo = Repository.create(root.resolve("repo"));
        String base = repo.commit("a", "base");
        String parent = repo.commit("a", "parent");
        repo.commit("a", "dropped");
        Checkout dropped = sources.freeze(repo.url(), "main");
        repo.git("reset", "--hard", base);
        repo.commit("a", "rewritten");
        Checkout tip = sources.freeze(repo.url(), "main");

        sources.keepOnly(Set.of(tip.commit(), parent), NO_GRACE);
        assertThat(List.of(has(tip), has(tip.at(parent)), has(dropped))).containsExactly(true, true, false);
    }
}
