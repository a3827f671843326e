package dev.ttfleet.coordinator.bisect.descents;

import com.google.common.collect.Lists;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks {@code build.available}, on a host, which commits of a range have an artefact to download. */
public final class Availability {
    static final String KEY = "available.";
    private static final String FILE = "ttfleet-available.txt";

    /** The ids are part of the command, which Linux limits to 128 KiB. */
    private static final int IDS_A_UNIT = 2000;

    private final Map<String, Unit> open = new LinkedHashMap<>();
    private final Set<String> prebuilt = new HashSet<>();
    private @Nullable String failure;

    /** The command runs in a bare checkout of {@code where}. With none, there is nothing to ask. */
    public Availability(@Nullable String command, Range range, Checkout where, @Nullable Build build, Needs needs) {
        if (command == null || build == null) {
            return;
        }
        var capture = new Capture(
                Map.of(), false, false, new Products(List.of(FILE), List.of(), List.of(), false, Products.Cpu.ANY));
        for (List<Commit> some : Lists.partition(range.commits(), IDS_A_UNIT)) {
            String script = "printf '%s\\n' " + some.stream().map(Commit::id).collect(Collectors.joining(" "))
                    + " | bash -c " + ShellWord.of(command) + " >" + FILE;
            var trial = new Trial(
                    script,
                    null,
                    null,
                    "",
                    build.env(),
                    1,
                    0,
                    build.timeout(),
                    Duration.ZERO,
                    Trial.Dispatch.FAST,
                    Trial.Repeat.NEW_PROCESS,
                    Trial.VisibleDevices.AUTO,
                    Trial.Workspace.VIEW,
                    List.of(),
                    capture,
                    false,
                    List.of());

            var unit = new Unit(
                    KEY + open.size(),
                    new Tree(new Source(where, null, Map.of(), null, List.of(), true, null), null),
                    List.of(),
                    trial,
                    new Needs(needs.boards(), List.of(), false));
            open.put(unit.key(), unit);
        }
    }

    /** Empty once all is known. */
    public List<Unit> wanted() {
        return List.copyOf(open.values());
    }

    public boolean awaits(String key) {
        return open.containsKey(key);
    }

    public void observe(Observation observation) {
        open.remove(observation.key());
        Result result = observation.result();
        Optional<Run> run = result.runs().stream().findFirst();
        run.map(it -> it.outputs().get(FILE))
                .map(Run.Output::text)
                .ifPresent(text -> text.lines().map(String::strip).forEach(prebuilt::add));
        if (run.filter(it -> it.verdict() == Verdict.PASS).isEmpty()) {
            failure = run.map(Run::evidence).orElse(result.reason());
        }
    }

    public Set<String> prebuilt() {
        return prebuilt;
    }

    public Optional<String> warning() {
        return Optional.ofNullable(failure)
                .map(why -> "build.available failed (" + why
                        + "), so the search may have built commits that it could have downloaded.");
    }
}
