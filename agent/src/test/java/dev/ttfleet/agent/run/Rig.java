package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.agent.workspace.Origin;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.UnreachableException;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A runner on a folder, with real git repositories in place of the coordinator's mirrors. */
final class Rig implements AutoCloseable, Origin {

    final Path folder;
    final List<String> log = new CopyOnWriteArrayList<>();
    final Map<String, List<Submodule>> submodules = new HashMap<>();
    final Map<String, String> env = new HashMap<>();
    volatile Map<String, Set<Long>> holdersElsewhere = Map.of();
    volatile Set<Long> holders = Set.of();
    volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
    AgentConfig.Disk disk = new AgentConfig.Disk(Long.MAX_VALUE, 0, 8);
    Duration grace = Duration.ofSeconds(60);
    boolean reachable = true;
    boolean justReset;
    String startsOn = "b1";
    boolean allowFixer;
    List<String> fixerEnv = List.of();
    final Map<String, String> artefacts = new ConcurrentHashMap<>();

    final Secrets secrets = new Secrets();
    volatile boolean diskFull;

    /** How many more artefacts find the coordinator away. */
    final AtomicInteger absences = new AtomicInteger();

    private final AtomicInteger attempts = new AtomicInteger();
    private Processes processes;
    private HostRunner runner;

    Rig(Path folder) throws IOException {
        this.folder = folder.toRealPath();
    }

    /** Skips the test without the tool, except in CI. */
    static void require(boolean present, String tool) {
        assertThat(present || !"true".equals(System.getenv("CI")))
                .as("CI has " + tool)
                .isTrue();
        assumeTrue(present, "needs " + tool);
    }

    /** A command's output, or nothing if it fails. */
    static String output(String script) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("bash", "-c", script)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        return process.waitFor() == 0 ? text : "";
    }

    synchronized HostRunner runner() throws IOException {
        if (runner == null) {
            Path data = folder.resolve("agent data");
            processes = Processes.open(data, null, null);
            var config = new AgentConfig(
                    null,
                    Path.of("/"),
                    1,
                    allowFixer,
                    Map.of(),
                    env,
                    List.of(),
                    fixerEnv,
                    null,
                    null,
                    AgentConfig.Resets.DEFAULT,
                    disk,
                    Duration.ZERO,
                    1,
                    List.of());
            runner = new HostRunner(
                    HostRunner.host("alpha", data, config, processes, this, secrets, grace, () -> now),
                    id -> new Log() {
                        @Override
                        public void line(String text) {
                            log.add(text);
                        }

                        @Override
                        public void close() {}
                    });
        }
        return runner;
    }

    /** Commits what a script changes in a repository. */
    Checkout commit(String repo, String script) throws IOException, InterruptedException {
        Path path = Files.createDirectories(folder.resolve("origin").resolve(repo));
        String id = output(
                "set -e; cd '" + path
                        + "'; export GIT_CONFIG_GLOBAL=/dev/null; [ -d .git ] || git init -q --template=; " + script
                        + "\ngit add -A; git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m change; git rev-parse HEAD");
        assertThat(id).as(script).hasSize(40);
        return new Checkout("https://example.com/" + repo + ".git", repo, id);
    }

    static Tree tree(Checkout checkout, String build) {
        return new Tree(
                Source.of(checkout),
                build == null ? null : Fixtures.build(build, null, Duration.ofMinutes(1), Map.of()));
    }

    Result prepare(Tree tree, StopRequest stopRequest) throws IOException {
        return runner().prepare("job." + attempts.incrementAndGet(), tree, stopRequest);
    }

    Tree ready(Tree tree) throws IOException {
        Result result = prepare(tree, new StopRequest());
        assertThat(result.outcome()).as("%s", log).isEqualTo(Outcome.COMPLETED);
        return tree;
    }

    /** Lets the coordinator have its say, and keep only these. */
    void keepOnly(Tree... trees) throws IOException {
        now = now.plusSeconds(10);
        for (int i = 0; i < 3; i++) {
            runner().keep(Stream.of(trees).map(Tree::key).collect(Collectors.toSet()));
        }
    }

    AttemptEnd run(Tree tree, Job job, Edit... edits) throws IOException {
        return run(tree, job, "b1", new StopRequest(), edits);
    }

    AttemptEnd run(Tree tree, Job job, String board, StopRequest stopRequest, Edit... edits) throws IOException {
        return runner().run(
                        "job." + attempts.incrementAndGet(),
                        new Unit("unit", tree, List.of(edits), job.trial(), Fixtures.ANY_BOARD),
                        seat(board),
                        stopRequest,
                        result -> Optional.empty());
    }

    /** What a passing test printed. */
    List<String> printed(Tree tree, Job job, Edit... edits) throws IOException {
        log.clear();
        assertThat(verdicts(run(tree, job, edits))).as("%s", log).containsOnly(Verdict.PASS);
        return log.stream().filter(line -> !line.startsWith("[ttfleet]")).toList();
    }

    List<Verdict> verdicts(AttemptEnd ran) {
        assertThat(ran.result().outcome()).as("%s", log).isEqualTo(Outcome.COMPLETED);
        return ran.result().runs().stream().map(Run::verdict).toList();
    }

    CompletableFuture<AttemptEnd> start(Tree tree, Job job, StopRequest stopRequest, Edit... edits) {
        var ran = new CompletableFuture<AttemptEnd>();
        new Thread(() -> {
                    try {
                        ran.complete(run(tree, job, startsOn, stopRequest, edits));
                    } catch (IOException e) {
                        ran.completeExceptionally(e);
                    }
                })
                .start();
        return ran;
    }

    static Edit edit(String path, String original, String replacement) {
        return new Edit(
                path, DigestUtils.sha256Hex(original), List.of(new Edit.Splice(0, original.length(), replacement)));
    }

    Seat seat(String id) {
        return new Seat() {
            @Override
            public List<String> boardIds() {
                return List.of(id);
            }

            @Override
            public Optional<Path> simulator() {
                return Optional.empty();
            }

            @Override
            public Board board() {
                return Board.Kind.of(id) == Board.Kind.CPU
                        ? Board.cpu(id)
                        : new Board(id, id, "alpha", "p300", "blackhole", null, true);
            }

            @Override
            public List<String> pci() {
                return Board.Kind.of(id) == Board.Kind.CPU ? List.of() : List.of("0000:31:00.0", "0000:32:00.0");
            }

            @Override
            public List<Integer> nodes() {
                return List.of(3, 2);
            }

            @Override
            public boolean justReset() {
                return justReset;
            }

            @Override
            public Set<Long> holders() {
                return holders;
            }

            @Override
            public Map<String, Set<Long>> holdersElsewhere() {
                return holdersElsewhere;
            }
        };
    }

    @Override
    public String url(String mirror) {
        return folder.resolve("origin").resolve(mirror).toString();
    }

    @Override
    public Map<String, String> gitEnvironment() {
        return Map.of();
    }

    @Override
    public List<Submodule> submodules(Checkout checkout) {
        return submodules.getOrDefault(checkout.commit(), List.of());
    }

    @Override
    public boolean reachable() {
        return reachable;
    }

    @Override
    public void sendArtefact(String attempt, String path, Path file) throws IOException {
        if (absences.getAndDecrement() > 0) {

            throw new UnreachableException("away", new IOException());
        }
        if (diskFull) {
            throw new RefusedException(507, "the disk is nearly full");
        }
        artefacts.put(path, Files.readString(file));
    }

    /** The next call of {@link #runner} starts a new agent on the same data. */
    @Override
    public synchronized void close() {
        if (runner != null) {
            runner.close();
            processes.close();
            runner = null;
        }
    }
}
