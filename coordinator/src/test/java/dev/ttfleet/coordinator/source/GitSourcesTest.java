package dev.ttfleet.coordinator.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.coordinator.job.Sources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitSourcesTest {
    @TempDir
    Path root;

    private Repository repo;
    private GitSources sources;
    private String first;

    @BeforeEach
    void start() throws IOException {
        repo = Repository.create(root.resolve("repo"));
        first = repo.commit("dir/a.txt", "one");
        sources = GitSources.open(root.resolve("mirrors"), HostFiles.NONE);
    }

    @AfterEach
    void stop() {
        sources.close();
    }

    private void restart() {
        sources.close();
        sources = GitSources.open(root.resolve("mirrors"), HostFiles.NONE);
    }

    private Optional<String> read(Checkout checkout, String path) {
        return sources.read(Source.of(checkout), path).map(it -> new String(it, StandardCharsets.UTF_8));
    }

    private Path mirrorOf(Checkout checkout) {
        return root.resolve("mirrors").resolve(checkout.mirror() + ".git");
    }

    @Test
    void refsAreFrozenAsTheRemoteHasThemNow() throws IOException {
        assertThat(sources.freeze(repo.url(), "main").commit()).isEqualTo(first);
        repo.git("tag", "--annotate", "--message=v1", "v1");
        repo.git("checkout", "--quiet", "-b", "topic");
        String second = repo.commit("b", "two");
        for (String ref : List.of(
                "main",
                "origin/main",
                "v1",
                "HEAD~1",
                "topic^",
                first.substring(0, 7),
                first.toUpperCase(Locale.ROOT))) {
            assertThat(sources.freeze(repo.url(), ref).commit()).as(ref).isEqualTo(first);
        }
        assertThat(sources.relativeTo(root.resolve("jobs"))
                        .freeze("../repo", "HEAD")
                        .commit())
                .isEqualTo(second);
        repo.git("branch", "--delete", "--force", "main");
        assertThatThrownBy(() -> sources.freeze(repo.url(), "main"))
                .hasMessageContaining("has no branch, tag or commit main");
        assertThatThrownBy(() -> sources.freeze(repo.url(), "topik")).hasMessageEndingWith("did you mean topic?");
    }

    @Test
    void sha256RepositoryIsRefusedByName() throws IOException {
        Path folder = Files.createDirectories(root.resolve("sha256"));
        Git.in(folder).run("init", "--quiet", "--object-format=sha256");
        Git.in(folder)
                .run("-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "--allow-empty", "-m", "one");
        assertThatThrownBy(() -> sources.freeze(folder.toString(), "HEAD")).hasMessage(folder + " " + Git.NOT_SHA1);
    }

    @Test
    void commitsOfPullRequestsAreFound() throws IOException {
        var commits = new ArrayList<String>();
        for (int number = 0; number < 3; number++) {
            commits.add(repo.commit("pr", "number " + number));
            repo.git("update-ref", "refs/pull/" + number + "/head", "HEAD");
            repo.git("reset", "--quiet", "--hard", first);
        }
        Checkout main = sources.freeze(repo.url(), "main");
        assertThat(sources.freeze(repo.url(), "pull/0/head").commit()).isEqualTo(commits.get(0));
        assertThat(sources.freeze(main, commits.get(1)).commit()).isEqualTo(commits.get(1));
        assertThat(sources.freeze(main, commits.get(2).substring(0, 8)).commit())
                .isEqualTo(commits.get(2));
    }

    @Test
    void frozenCommitOutlivesAForcePushAndPruning() throws IOException {
        repo.commit("dir/a.txt", "two");
        Checkout frozen = sources.freeze(repo.url(), "main");
        repo.git("reset", "--quiet", "--hard", first);
        assertThat(sources.freeze(repo.url(), "main").commit()).isEqualTo(first);
        Git.in(mirrorOf(frozen)).run("gc", "--quiet", "--prune=now");
        Folders.delete(repo.folder());
        restart();
        assertThat(read(sources.freeze(repo.url(), frozen.commit()), "dir/a.txt"))
                .contains("two");
    }

    @Test
    void usersRepositoryIsNeverChanged() throws IOException {
        long size = Folders.size(repo.folder());
        sources.freeze(repo.url(), "main");
        assertThat(Folders.size(repo.folder())).isEqualTo(size);
    }

    @Test
    void refusedSourceLeavesNothing() throws IOException {
        Path marker = root.resolve("marker");
        for (String ref : List.of("--upload-pack=touch " + marker, "main:x", "a..b", "^main", "")) {
            assertThatThrownBy(() -> sources.freeze(repo.url(), ref)).hasMessageContaining("is not a ref");
        }
        assertThatThrownBy(() -> sources.freeze(root + "/absent", "main"))
                .hasMessageContaining("cannot fetch " + root + "/absent");
        assertThat(marker).doesNotExist();
        assertThat(Folders.children(root.resolve("mirrors"))).isEmpty();
    }

    @Test
    void leftoversOfACrashBlockNothing() throws IOException {
        Path draft = Files.createDirectories(
                root.resolve("mirrors/" + Remote.of(repo.url(), null).mirrorName() + ".new"));
        Files.writeString(draft.resolve("config"), "[half");
        Files.createFile(mirrorOf(sources.freeze(repo.url(), "main")).resolve("refs/heads/main.lock"));
        String second = repo.commit("b", "two");
        restart();
        assertThat(sources.freeze(repo.url(), "main").commit()).isEqualTo(second);
    }

    @Test
    void manyMayFreezeAtOnce() {
        List<CompletableFuture<Optional<String>>> reads = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> read(sources.freeze(repo.url(), "main"), "dir/a.txt"), task -> new Thread(task).start()))
                .toList();
        assertThat(reads).allSatisfy(read -> assertThat(read.join()).contains("one"));
    }

    @Test
    void shallowCloneIsMirroredAndDeepensWithIt() throws IOException {
        String second = repo.commit("b", "two");
        var clone = new Repository(root.resolve("clone"));
        repo.git("clone", "--quiet", "--depth=1", "file://" + repo.url(), clone.url());
        assertThat(sources.freeze(clone.url(), "main").commit()).isEqualTo(second);
        assertThat(sources.freeze(clone.url(), "origin/main").commit()).isEqualTo(second);
        clone.git("fetch", "--quiet", "--unshallow");
        assertThat(sources.freeze(clone.url(), "main~1").commit()).isEqualTo(first);
    }

    @Test
    void filesAreReadThroughNestedSubmodulesAndSymlinks() throws IOException {
        Repository inner = Repository.create(root.resolve("inner"));
        inner.link("up", "../../../dir/a.txt");
        String innerCommit = inner.commit("deep.h", "deep");
        Repository middle = Repository.create(root.resolve("middle"));
        String middleCommit = middle.pin("inner", inner.url(), innerCommit);
        repo.link("short", "third/middle/inner");
        repo.link("out", "../repo/dir/a.txt");
        repo.link("absolute", "/dir/a.txt");
        repo.link("loop", "loop");
        repo.pin("third/middle", "../middle", middleCommit);

        Checkout checkout = sources.freeze(repo.url(), "main");
        Folders.delete(inner.folder());
        Folders.delete(middle.folder());
        restart();

        assertThat(read(checkout, "short/deep.h")).contains("deep");
        assertThat(read(checkout, "short/up")).contains("one");
        for (String path : List.of("out", "absolute", "loop", "dir", "absent", "dir/a.txt/x", "")) {
            assertThat(read(checkout, path)).as(path).isEmpty();
        }
        assertThat(sources.submodules(checkout.mirror(), checkout.commit()))
                .singleElement()
                .satisfies(submodule -> {
                    assertThat(submodule.name()).isEqualTo("the.one");
                    assertThat(submodule.path()).isEqualTo("third/middle");
                    assertThat(submodule.checkout().commit()).isEqualTo(middleCommit);
                });
    }

    @Test
    void unpushedSubmoduleCommitComesFromTheWorkingCopy() throws IOException {
        repo.pin(
                "lib",
                root + "/gone",
                Repository.create(repo.folder().resolve("lib")).commit("x", "local"));
        assertThat(read(sources.freeze(repo.url(), "main"), "lib/x")).contains("local");
    }

    @Test
    void lostSubmoduleRefusesAJobButNotASibling() throws IOException {
        String broken = repo.pin("lib", "../gone", first);
        assertThatThrownBy(() -> sources.freeze(repo.url(), "main"))
                .hasMessageStartingWith("submodule lib of " + repo.url());
        assertThat(sources.freeze(sources.freeze(repo.url(), first), "main").commit())
                .isEqualTo(broken);
    }

    @Test
    void historyPutsParentsFirst() throws IOException {
        repo.git("checkout", "--quiet", "-b", "side");
        String side = repo.commit("side", "s");
        repo.git("checkout", "--quiet", "main");
        String own = repo.commit("own", "o");
        repo.git("merge", "--quiet", "--message=Merge", "side");
        Checkout tip = sources.freeze(repo.url(), "main");

        assertThat(sources.history(tip, List.of(first), false))
                .extracting(Sources.Commit::id)
                .hasSize(3)
                .contains(side, own)
                .endsWith(tip.commit());
        assertThat(sources.history(tip, List.of(), true))
                .extracting(Sources.Commit::id)
                .containsExactly(first, own, tip.commit());
        assertThat(sources.commit(tip))
                .extracting("parents", "author", "subject")
                .containsExactly(List.of(own, side), "Author", "Merge");
        assertThat(sources.mergeBases(tip.at(own), side)).containsExactly(first);
    }
}
