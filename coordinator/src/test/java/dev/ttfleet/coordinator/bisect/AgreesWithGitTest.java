package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** Random graphs with random untestable commits, bisected by the planner and by the real git. */
class AgreesWithGitTest {
    private static final Pattern ID = Pattern.compile("\\b[0-9a-f]{40}\\b");

    private Path folder;
    private Git git;

    @BeforeTry
    void makeRepository() throws IOException {
        folder = Files.createTempDirectory("bisect");
        git = Git.in(folder).withEnv(Map.of("GIT_CONFIG_GLOBAL", "/dev/null"));
        git.run("init", "-q", "-b", "main", "--template=");
    }

    @AfterTry
    void removeRepository() throws IOException {
        Folders.delete(folder);
    }

    @Property(tries = 20, seed = "5", shrinking = ShrinkingMode.OFF)
    void namesWhatGitNamesAndGitReplaysItsLog(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        FakeRepository repository = commit(randomParents(random));
        int tip = repository.number(git.text("rev-parse", "main"));
        int good = random.nextInt(4);
        int[] range = IntStream.rangeClosed(0, tip)
                .filter(n -> repository.descends(tip, n) && !repository.descends(good, n))
                .toArray();
        int culprit = range[random.nextInt(range.length)];
        double skipShare = random.nextDouble(0.5);
        Set<Integer> skipped = Arrays.stream(range)
                .filter(n -> n != tip && random.nextDouble() < skipShare)
                .boxed()
                .collect(Collectors.toSet());
        boolean firstParent = good == 0 && random.nextBoolean();
        Truth truth = Truth.failing(n -> repository.descends(n, culprit)).withBroken(skipped::contains);

        Bisected ours = Bisected.run(repository, "good: c" + good + ", first_parent: " + firstParent, truth);

        var start = new ArrayList<>(List.of("bisect", "start", "--no-checkout"));
        start.addAll(firstParent ? List.of("--first-parent") : List.of());
        start.addAll(List.of(repository.id(tip), repository.id(good)));
        String said = git.text(start.toArray(String[]::new));
        while (!said.contains("first bad commit")) {
            int n = repository.number(
                    Files.readString(folder.resolve(".git/BISECT_HEAD")).strip());
            String verdict = skipped.contains(n) ? "skip" : repository.descends(n, culprit) ? "bad" : "good";
            said = git.attempt("bisect", verdict).text();
        }
        List<Integer> gits = named(repository, said);
        // Git never leaves the suspects to clear one from another branch, so on a graph its set can be larger.
        if (gits.size() == 1 || firstParent) {
            assertThat(ours.candidates()).containsExactlyInAnyOrderElementsOf(gits);
        }
        assertThat(ours.candidates()).hasSizeLessThanOrEqualTo(gits.size());
        assertThat(ours.outcome()).isEqualTo(ours.candidates().size() == 1 ? "found" : "ambiguous");
        assertThat(ours.candidates().stream().filter(n -> !skipped.contains(n))).hasSize(1);
        assertThat(firstParent || ours.candidates().contains(culprit)).isTrue();
        assertThat(replay(repository, ours)).containsExactlyInAnyOrderElementsOf(ours.candidates());
    }

    @Property(tries = 2, seed = "5", shrinking = ShrinkingMode.OFF)
    void gitReplaysTheLogOfAFlakySearch(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        FakeRepository repository = commit(IntStream.range(0, 20)
                .mapToObj(n -> n == 0 ? new int[0] : new int[] {n - 1})
                .toArray(int[][]::new));
        Bisected ours = Bisected.run(repository, "good: c0, flaky: true", Truth.flaky(n -> n >= 11, 0.05, 0.5, random));
        // One search in a hundred names a neighbour of the culprit; BisectBenchmarkTest checks that rate.
        assertThat(ours.outcome()).isEqualTo("found");
        assertThat(replay(repository, ours)).isEqualTo(ours.candidates());
    }

    private List<Integer> replay(FakeRepository repository, Bisected bisect) throws IOException {
        Path log = Files.writeString(folder.resolve(".git/replay.log"), bisect.report("log"));
        return named(repository, git.attempt("bisect", "replay", log.toString()).text());
    }

    /** The commits in git's final message. */
    private static List<Integer> named(FakeRepository repository, String said) {
        int one = said.lastIndexOf(" is the first bad commit");
        int several = said.lastIndexOf("could be any of");
        assertThat(Math.max(one, several)).as(said).isPositive();
        return ID.matcher(one > several ? said.substring(one - 40, one) : said.substring(several))
                .results()
                .map(match -> repository.number(match.group()))
                .distinct()
                .toList();
    }

    private static int[][] randomParents(Random random) {
        return IntStream.range(0, random.nextInt(8, 40))
                .mapToObj(n -> n == 0
                        ? new int[0]
                        : random.ints(random.nextInt(3) == 0 ? 2 : 1, Math.max(0, n - 4), n)
                                .distinct()
                                .toArray())
                .toArray(int[][]::new);
    }

    private FakeRepository commit(int[][] parents) throws IOException {
        var stream = new StringBuilder();
        for (int n = 0; n < parents.length; n++) {
            stream.append("commit refs/heads/main\nmark :" + (n + 1) + "\ncommitter Lab <lab@example.com> "
                    + (1_700_000_000 + n) + " +0000\ndata 0\n");
            for (int i = 0; i < parents[n].length; i++) {
                stream.append((i == 0 ? "from :" : "merge :") + (parents[n][i] + 1) + "\n");
            }
            stream.append("get-mark :" + (n + 1) + "\n");
        }
        String ids = git.withInput(stream.toString().getBytes(StandardCharsets.UTF_8))
                .text("fast-import", "--quiet");
        return new FakeRepository(parents, ids.lines().toList());
    }
}
