package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/** A history in memory. Commit n is also called "cN", and the last is the default branch. */
final class FakeRepository implements Sources {
    private final int[][] parents;
    private final List<String> ids;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<BitSet> ancestors = new ArrayList<>();
    private String subject = "Change ";

    FakeRepository(int[][] parents, List<String> ids) {
        this.parents = parents;
        this.ids = ids;
        for (int n = 0; n < parents.length; n++) {
            numbers.put(ids.get(n), n);
            numbers.put("c" + n, n);
            var reached = new BitSet();
            reached.set(n);
            Arrays.stream(parents[n]).mapToObj(ancestors::get).forEach(reached::or);
            ancestors.add(reached);
        }
    }

    static FakeRepository of(int[]... parents) {
        return new FakeRepository(
                parents,
                IntStream.range(0, parents.length)
                        .mapToObj(n -> DigestUtils.sha256Hex("commit " + n).substring(0, 40))
                        .toList());
    }

    /** Commit 0, and so many after it. */
    static FakeRepository linear(int commits) {
        return of(IntStream.rangeClosed(0, commits)
                .mapToObj(n -> n == 0 ? new int[0] : new int[] {n - 1})
                .toArray(int[][]::new));
    }

    FakeRepository withSubjects(String prefix) {
        subject = prefix;
        return this;
    }

    String id(int n) {
        return ids.get(n);
    }

    String shortId(int n) {
        return CommitGraph.shorten(id(n));
    }

    int number(String id) {
        return numbers.get(id);
    }

    boolean descends(int commit, int from) {
        return ancestors.get(commit).get(from);
    }

    /** Plans a job with this {@code bisect} section, and stores and reads the plan as the engine would. */
    BisectPlan plan(String section) {
        return plan("{repo: origin}", section);
    }

    BisectPlan planWithArtefacts(String section) {
        return plan("{repo: origin}\nbuild: {fetch: download, available: available}", section);
    }

    BisectPlan plan(String source, String section) {
        String text = "source: " + source + "\nbisect: {" + section + "}\n";
        Value file = Yaml.read(text.getBytes(StandardCharsets.UTF_8), "job.yaml");
        new BisectKind().check(file.required("bisect"));
        var tree = new Tree(
                Source.of(new Checkout("origin", "mirror", id(ids.size() - 1))),
                new Build("make", null, Duration.ofHours(1), Map.of(), true));
        var spec = new JobSpec(
                "job", tree, Fixtures.trial("test", Duration.ofMinutes(1)), Fixtures.ANY_BOARD, BoardFilter.ANY, file);
        return Json.read(Json.text(new BisectKind().plan(spec, file.required("bisect"), this)), BisectPlan.class);
    }

    @Override
    public Checkout freeze(String repo, String ref) {
        if (!numbers.containsKey(ref)) {
            throw new SourceException(repo + " has no " + ref);
        }
        return new Checkout(repo, "mirror", id(number(ref)));
    }

    @Override
    public Checkout freeze(Checkout sibling, String ref) {
        return freeze(sibling.repo(), ref);
    }

    @Override
    public Optional<byte[]> read(Source source, String path) {
        return Optional.empty();
    }

    @Override
    public List<String> files(Checkout checkout, String glob) {
        return List.of();
    }

    @Override
    public List<Commit> history(Checkout tip, List<String> excluded, boolean firstParent) {
        var reached = (BitSet) ancestors.get(number(tip.commit())).clone();
        if (firstParent) {
            reached.clear();
            IntStream.iterate(number(tip.commit()), n -> n >= 0, n -> parents[n].length == 0 ? -1 : parents[n][0])
                    .forEach(reached::set);
        }
        excluded.forEach(id -> reached.andNot(ancestors.get(number(id))));
        return reached.stream().mapToObj(n -> commit(tip.at(id(n)))).toList();
    }

    @Override
    public Commit commit(Checkout checkout) {
        int n = number(checkout.commit());
        return new Commit(
                id(n), Arrays.stream(parents[n]).mapToObj(this::id).toList(), "Lab", Instant.EPOCH, subject + n);
    }

    @Override
    public List<String> mergeBases(Checkout checkout, String other) {
        var common = (BitSet) ancestors.get(number(checkout.commit())).clone();
        common.and(ancestors.get(number(other)));
        var bases = new ArrayList<String>();
        while (!common.isEmpty()) {
            int newest = common.length() - 1;
            bases.add(id(newest));
            common.andNot(ancestors.get(newest));
        }
        return bases;
    }
}
