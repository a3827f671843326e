package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Dependency;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.job.Carryover;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.HostFiles;
import dev.ttfleet.coordinator.source.Repository;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.PatchCache;
import dev.ttfleet.coordinator.store.Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs the real planner on real repositories, and stands in for the hosts. A tree builds if each {@code uses_*} file of
 * "mlir" lists that file of "metal", and is bad if any of its repositories has a file called {@code slow}. The planner is
 * made anew from its journal in every round, as after a restart.
 */
final class PinnedFleet implements Situation, AutoCloseable {
    static final String PIN_FILE = "third_party/CMakeLists.txt";

    private static final List<String> APIS = List.of("api", "abi");

    final PatchCache patches;
    final List<Boolean> patchLookups = new ArrayList<>();
    final List<String> fixerCalls = new ArrayList<>();
    boolean allowFixer = true;

    /** Whether the metric is 100 less each repository's file {@code cost}. */
    boolean measuresCost;

    Predicate<Unit> passesByChance = unit -> false;
    BiFunction<Boolean, Board, Run> test = (slow, board) -> Fixtures.run(slow ? Verdict.ERROR : Verdict.PASS);

    private final Path folder;
    private final Store store;
    private final GitSources sources;
    private final Set<Tree> built = new HashSet<>();
    private int attempts;

    PinnedFleet(Path folder) {
        this.folder = folder;
        Database database = Database.connect("memory", ":memory:");
        store = new Store(database);
        patches = new PatchCache(database, patchLookups::add);
        sources = GitSources.open(folder.resolve("mirrors"), HostFiles.NONE).with(patches, Carryover.NONE);
    }

    String url(String name) {
        return folder.resolve(name).toString();
    }

    Repository repository(String name) {
        return new Repository(folder.resolve(name));
    }

    /** Makes a repository whose commit n has exactly the given files, and returns the commits' ids. */
    List<String> history(String name, int commits, Function<Integer, Map<String, String>> files) throws IOException {
        Repository repository = Repository.create(folder.resolve(name));
        var stream = new StringBuilder();
        for (int n = 0; n < commits; n++) {
            stream.append(
                    "commit refs/heads/main\ncommitter Lab <lab@example.invalid> %d +0000\ndata <<END\n%s %d (#%d)\nEND\ndeleteall\n"
                            .formatted(1_700_000_000 + n, name, n, n));
            files.apply(n)
                    .forEach((path, text) -> stream.append(
                            text.startsWith("gitlink ")
                                    ? "M 160000 %s %s\n".formatted(text.substring("gitlink ".length()), path)
                                    : "M 644 inline %s\ndata <<END\n%s\nEND\n".formatted(path, text)));
        }
        Git.in(repository.folder())
                .withInput(stream.toString().getBytes(StandardCharsets.UTF_8))
                .run("fast-import", "--quiet");
        return repository.git("rev-list", "--reverse", "main").lines().toList();
    }

    /** Makes "metal" with a commit for each digit, which is its API. */
    List<String> metal(String apis, int slowFrom) throws IOException {
        return history(
                "metal",
                apis.length(),
                n -> Map.of("api", apis.substring(n, n + 1), n >= slowFrom ? "slow" : "fast", "yes"));
    }

    /** Makes "mlir". Each commit is two digits: the commit of metal that it pins, and the API that it uses. Any more is a file's name. */
    List<String> mlir(List<String> metal, String... commits) throws IOException {
        return history(
                "mlir",
                commits.length,
                n -> Map.of(
                        PIN_FILE,
                        "set(VERSION " + metal.get(commits[n].charAt(0) - '0') + ")",
                        "uses_api",
                        commits[n].substring(1, 2),
                        commits[n].length() > 2 ? commits[n].substring(2) : "plain",
                        "yes"));
    }

    String pin(String name) {
        return "{file: %s, variable: VERSION, repo: '%s', path: deps/%s}".formatted(PIN_FILE, url(name), name);
    }

    private byte[] job(String root, String section) {
        return "{kind: bisect, source: {repo: '%s'}, build: {command: make}, test: {command: run}, bisect: {%s}}"
                .formatted(url(root), section)
                .getBytes(StandardCharsets.UTF_8);
    }

    List<String> dryRun(String job) {
        return new Intake(Kinds.all(), sources, false)
                .dryRun(job.getBytes(StandardCharsets.UTF_8), "job.yaml")
                .details();
    }

    BisectPlan plan(byte[] job) {
        return Json.read(
                new Intake(Kinds.all(), sources, false)
                        .order(job, "job.yaml", "user")
                        .plan(),
                BisectPlan.class);
    }

    JsonNode report(String root, String section) {
        return Json.read(Bisected.report(run(root, section), "json"), JsonNode.class);
    }

    Planner run(String root, String section) {
        BisectPlan plan = plan(job(root, section));
        var journal = new LinkedHashMap<String, Consumer<Planner>>();
        for (int round = 0; round < 200; round++) {
            Planner planner = new BisectKind().planner(plan, 0);
            journal.values().forEach(entry -> entry.accept(planner));
            if (planner.conclusion(this).isPresent()) {
                return planner;
            }
            int known = journal.size();
            planner.wanted(this).forEachRemaining(unit -> {
                Observation seen = Json.read(Json.text(observe(unit)), Observation.class);
                assertThat(journal.put("result " + unit.key(), next -> next.observe(seen)))
                        .isNull();
            });
            for (Lookup lookup : planner.lookups()) {
                String answer = Json.text(lookup.question().apply(sources));
                assertThat(journal.put("answer " + lookup.key(), next -> next.learn(lookup.key(), answer)))
                        .isNull();
            }
            assertThat(journal)
                    .as("the planner is stuck at " + planner.progress())
                    .hasSizeGreaterThan(known);
        }
        throw new AssertionError("the bisect does not end");
    }

    private Observation observe(Unit unit) {
        String attempt = "job." + ++attempts;
        Source source = unit.tree().source();
        var stack = new ArrayList<>(List.of(source.checkout()));
        var beside = new ArrayList<Checkout>();
        new Pin(url("models"), "deps/models", PIN_FILE, "MODELS", null)
                .resolve(source.checkout(), sources)
                .ifPresent(beside::add);
        for (Dependency dependency : source.dependencies()) {
            if (beside.contains(dependency.checkout())) {
                continue;
            }
            assertThat(read(stack.get(stack.size() - 1), PIN_FILE))
                    .contains(dependency.checkout().commit().substring(0, 8));
            stack.add(dependency.checkout());
        }
        sources.rewrites().submodule(stack.get(stack.size() - 1), "metal").ifPresent(stack::add);
        Repair repair = unit.tree().repair();
        if (repair != null && !allowFixer) {
            return new Observation(
                    unit.key(), "", null, Result.without(Outcome.UNTESTABLE, "no host allows it", Instant.EPOCH), null);
        }
        for (String api : stack.size() < 2 ? List.<String>of() : APIS) {
            String uses = read(stack.get(stack.size() - 2), "uses_" + api);
            String has = read(stack.get(stack.size() - 1), api);
            if (!List.of(uses.split(" ")).contains(has)) {
                var errors = List.of(
                        "/builds/%d/op.cpp:%d: error: %s %s against %s".formatted(attempts, attempts, api, uses, has));
                Breakage.Fix fix = repair == null ? null : fix(repair, attempt, errors, diff("uses_" + api, uses, has));
                return new Observation(
                        unit.key(),
                        attempt,
                        null,
                        Result.without(Outcome.BUILD_FAILED, errors.get(0), Instant.EPOCH)
                                .with(new Breakage(errors, fix)),
                        null);
            }
        }
        built.add(unit.tree());
        boolean slow = !passesByChance.test(unit)
                && Stream.concat(stack.stream(), beside.stream())
                        .anyMatch(checkout -> !read(checkout, "slow").isEmpty()
                                || read(checkout, "requirements.txt").contains("slow"));
        List<String> allowed = unit.needs().boards();
        Board board = boards().stream()
                .filter(it -> allowed.isEmpty() || it.id().equals(allowed.get(attempts % allowed.size())))
                .findFirst()
                .orElseThrow();
        Run run = measuresCost
                ? Truth.measured(100
                        - stack.stream()
                                .mapToInt(it -> Integer.parseInt("0" + read(it, "cost")))
                                .sum())
                : test.apply(slow, board);
        if (unit.trial().capture().products().tests()) {
            run = new SimulatedTests(Map.of(
                            "t.py::slow",
                            unused -> slow ? Verdict.ERROR : Verdict.PASS,
                            "t.py::sound",
                            unused -> Verdict.PASS))
                    .run(unit.trial(), 0);
        }
        return new Observation(
                unit.key(), attempt, board, Fixtures.completed(List.of(run), Timings.none(Instant.EPOCH)), null);
    }

    /** Caches a patch that an earlier job's fixer made for a commit, on errors that no build here has. */
    void cache(String commit, String diff) {
        store.patches()
                .add(PatchView.Origin.FIXER, "earlier.1", Instant.EPOCH, "0123", commit, List.of("error: other"), diff);
        store.commit();
    }

    private Breakage.Fix fix(Repair repair, String attempt, List<String> errors, String diff) {
        fixerCalls.add(Breakage.essence(errors.get(0)));
        store.patches()
                .add(
                        PatchView.Origin.FIXER,
                        attempt,
                        Instant.EPOCH,
                        repair.signature(),
                        repair.site().commit(),
                        errors,
                        diff);
        store.commit();
        return new Breakage.Fix(diff, "mended", Duration.ofSeconds(7));
    }

    static String diff(String file, String from, String to) {
        return "--- a/%1$s\n+++ b/%1$s\n@@ -1 +1 @@\n-%2$s\n+%3$s\n".formatted(file, from, to);
    }

    private String read(Checkout checkout, String path) {
        return sources.read(Source.of(checkout), path)
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8).strip())
                .orElse("");
    }

    @Override
    public List<Board> boards() {
        return Stream.of("a", "b", "c", "d")
                .map(id -> new Board(id, id, "alpha", "n150", "wormhole", null, true))
                .toList();
    }

    @Override
    public int buildSlots() {
        return 2;
    }

    @Override
    public Set<String> underWay() {
        return Set.of();
    }

    @Override
    public Set<String> hostsWith(Tree tree) {
        return built.contains(tree) ? Set.of("alpha") : Set.of();
    }

    @Override
    public void close() {
        sources.close();
        patches.close();
    }
}
