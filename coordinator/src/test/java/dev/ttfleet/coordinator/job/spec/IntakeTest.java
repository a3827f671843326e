package dev.ttfleet.coordinator.job.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.LogPattern;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.HostFiles;
import dev.ttfleet.coordinator.source.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntakeTest {
    @TempDir
    Path root;

    private Intake intake(HostFiles hosts) {
        return new Intake(EchoKind.ALONE, GitSources.open(root.resolve("mirrors"), hosts), false);
    }

    private JobOrder order(String text) {
        return intake((tree, path) -> CompletableFuture.completedFuture(Optional.empty()))
                .order(text.getBytes(StandardCharsets.UTF_8), "jobs/night.yaml", "ada");
    }

    private static EchoKind.Plan planOf(JobOrder order) {
        return Json.read(order.plan(), EchoKind.Plan.class);
    }

    @Test
    void everyKeyReachesThePlan() throws IOException {
        Repository repo = Repository.create(root.resolve("repo"));
        String commit = repo.commit("a", "a");
        JobOrder order = order("""
                Kind: Echo
                priority: -5
                name: no
                source:
                  repo: REPO
                  ref: main
                  beside: {tt-forge: {repo: REPO}}
                  metal_root: ./third_party/metal/
                  workspace: in-place
                setup: . env
                build: {command: make, fetch: get, timeout: 1h30m, env: {CC: clang}}
                test:
                  command: pytest
                  runs: 3
                  warmup: 1
                  timeout: 90
                  startup: 0
                  dispatch: FAST
                  repeat: new-process
                  prepare: gen
                  dir: tests
                  visible_devices: node
                  env: {LIMIT: 010, EMPTY: , INDEX: 'https://ada:secret@host/x'}
                  patterns: {compile_error: [one, two], NaN: three}
                  quiet: yes
                boards: {arch: Wormhole_B0, type: N300s, max: 4, labels: {rack: 01}}
                """.replace("REPO", repo.url()));

        EchoKind.Plan plan = planOf(order);
        assertThat(order.name()).isEqualTo("no");
        assertThat(order.priority()).isEqualTo(-5);
        assertThat(order.file()).contains("https://host/x").doesNotContain("secret");
        assertThat(order.boards()).isEqualTo(new BoardFilter("wormhole", "n300", 4, Map.of("rack", "01"), 1));
        Checkout checkout = plan.tree().source().checkout();
        assertThat(checkout.commit()).isEqualTo(commit);
        assertThat(plan.tree())
                .isEqualTo(new Tree(
                        new Source(
                                checkout,
                                null,
                                Map.of("tt-forge", checkout),
                                "third_party/metal",
                                List.of(),
                                false,
                                null),
                        Fixtures.build("make", "get", Duration.ofMinutes(90), Map.of("CC", "clang"))));
        assertThat(plan.needs()).isEqualTo(new Needs(List.of(), List.of("in-place:" + checkout.mirror()), true));
        assertThat(plan.trial())
                .isEqualTo(new Trial(
                        "pytest",
                        ". env",
                        "gen",
                        "tests",
                        Map.of("LIMIT", "010", "EMPTY", "", "INDEX", "https://ada:secret@host/x"),
                        3,
                        1,
                        Duration.ofSeconds(90),
                        Duration.ZERO,
                        Trial.Dispatch.FAST,
                        Trial.Repeat.NEW_PROCESS,
                        Trial.VisibleDevices.NODE,
                        Trial.Workspace.IN_PLACE,
                        List.of(
                                new LogPattern(LogPattern.Meaning.COMPILE_ERROR, "one"),
                                new LogPattern(LogPattern.Meaning.COMPILE_ERROR, "two"),
                                new LogPattern(LogPattern.Meaning.NAN, "three")),
                        Capture.NOTHING,
                        false,
                        List.of()));
    }

    @Test
    void silenceMeansTheKindsDefaults() {
        JobOrder order = order(
                "{kind: echo, source: {path: /opt//tree/, workspace: in-place}, test: {command: t, exclusive: llk, env: {TT_METAL_SLOW_DISPATCH_MODE: 1}}}");
        EchoKind.Plan plan = planOf(order);
        assertThat(order.name()).isEqualTo("night");
        assertThat(order.boards()).isEqualTo(BoardFilter.ANY);
        assertThat(plan.tree().source().hostPath().path()).isEqualTo("/opt/tree");
        assertThat(plan.needs().exclusive()).containsExactly("llk", "in-place:/opt/tree");
        assertThat(plan.trial())
                .extracting("runs", "timeout", "dispatch", "env")
                .containsExactly(10, Duration.ofMinutes(2), Trial.Dispatch.SLOW, Map.of("LIMIT", "5"));
    }

    /** The repository does not exist, so each of these is found before git runs. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            kind: echo | knd: echo                                 | 1: knd is not a key; did you mean kind?
            kind: echo | kind: eco                                 | 1: kind cannot be eco; did you mean echo?
            ref: main  | ref: --upload-pack=x                      | 2: source.ref cannot start with -
            ref: main  | ref: a..b                                 | 2: source.ref cannot be used
            ref: main  | path: /opt/tree                           | 2: source.path stands in place of source.repo
            ref: main  | metal_root: ../x                          | 2: source.metal_root must stay inside the tree
            ref: main  | beside: {../x: {repo: /x}}                | 2: source.beside.../x must be a plain folder name
            runs: 1    | runs: 0                                   | 3: test.runs must be a whole number from 1
            runs: 1    | env: {TT_VISIBLE_DEVICES: 0}              | 3: test.env.TT_VISIBLE_DEVICES is set by ttfleet
            runs: 1    | env: {A-B: 0}                             | 3: test.env.A-B is not the name of a variable
            runs: 1    | env: {TT_METAL_SLOW_DISPATCH_MODE: 0}     | 3: test.env.TT_METAL_SLOW_DISPATCH_MODE turns slow dispatch on
            runs: 1    | dispatch: fast, env: {TT_METAL_SLOW_DISPATCH_MODE: 1} | 3: test.env.TT_METAL_SLOW_DISPATCH_MODE contradicts
            runs: 1    | patterns: {hang: [ok, '(']}               | 3: test.patterns.hang[1] is not a regular expression
            runs: 1    | patterns: {hang: 'x*'}                    | 3: test.patterns.hang matches even an empty line
            runs: 1    | patterns: {hangs: x}                      | 3: test.patterns.hangs is not a key; did you mean hang?
            runs: 1    | exclusive: false                          | 3: test.exclusive must be a short name
            name: n    | build: {command: b, env: {TTFLEET_HOST: x}} | 4: build.env.TTFLEET_HOST is set by ttfleet
            name: n    | priority: urgent                          | 4: priority must be a whole number from -100 to 100
            name: n    | boards: {arch: wormhol}                   | 4: boards.arch names no architecture: wormhol; did you mean wormhole?
            name: n    | boards: {type: n15}                       | 4: boards.type names no board type
            name: n    | boards: {arch: wh, type: p150a}           | 4: boards.type is a blackhole board
            name: n    | echo: {word: x}                           | 4: echo.word is not a key; did you mean words?
            name: n    | name: fine                                | 2: source.repo cannot be used: the coordinator cannot fetch /absent/repo
            """)
    void faultsPointAtTheirKey(String right, String wrong, String message) {
        String good = "kind: echo\nsource: {repo: /absent/repo, ref: main}\ntest: {command: t, runs: 1}\nname: n\n";
        assertThatThrownBy(() -> order(good.replace(right, wrong)))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("jobs/night.yaml:" + message);
    }

    @Test
    void treeThatNoHostHasIsRefused() {
        byte[] file = "{kind: echo, source: {path: /opt/tree}, test: {command: t}}".getBytes(StandardCharsets.UTF_8);
        assertThatThrownBy(() -> intake(HostFiles.NONE).dryRun(file, "job.yaml"))
                .hasMessageStartingWith("job.yaml:1: source.path cannot be used: /opt/tree");
    }

    @Test
    void jobThatNamesItsOwnRefsReadsThemAfreshAndNeedsNoDefaultBranch() throws IOException {
        Repository repo = Repository.create(root.resolve("repo"));
        String first = repo.commit("a", "1");
        String second = repo.commit("a", "2");
        String bad = repo.commit("a", "3");
        repo.pin("lib", "../gone", first);
        try (var sources = GitSources.open(root.resolve("mirrors"), HostFiles.NONE)) {
            var intake = new Intake(Kinds.all(), sources, false);
            Function<String, DryRun> plan = section -> intake.dryRun(
                    ("{source: {repo: '" + repo.url() + "'}, test: {command: t}, " + section + "}")
                            .getBytes(StandardCharsets.UTF_8),
                    "job.yaml");
            for (String good : List.of(first, second)) {
                repo.git("branch", "--force", "stable", good);
                assertThat(plan.apply("kind: bisect, bisect: {good: stable, bad: '" + bad + "'}")
                                .details())
                        .anyMatch(line -> line.startsWith("Good end: " + good.substring(0, 10)));
            }
            assertThat(plan.apply("kind: matrix, matrix: {refs: [stable, stable~1]}"))
                    .isNotNull();
            assertThatThrownBy(() -> plan.apply("kind: bisect, bisect: {good: stable, bad: absent}"))
                    .hasMessageContaining("bisect.bad cannot be used");
        }
    }
}
