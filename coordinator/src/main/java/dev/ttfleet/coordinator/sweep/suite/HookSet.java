package dev.ttfleet.coordinator.sweep.suite;

import com.google.common.collect.ImmutableSet;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.LiveSetup;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.FailedPoint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hooks of one group that get their counts together: those of a live table, or one compiled hook. A round gives each of them the next
 * count, and rounds go on from where earlier sweeps stopped.
 */
final class HookSet {
    private static final int MOST_FAILURES_A_HOOK = 8;

    final String name;

    /** Null if its points are compiled. */
    final @Nullable HookTable table;

    private final int earlier;
    private final int limit;

    /** By round, counted from {@code earlier}. */
    private final BitSet taken = new BitSet();

    private final BitSet done = new BitSet();

    private final Set<NamedDelay> stopped = new HashSet<>();
    private final Set<NamedDelay> partial = new HashSet<>();
    private final List<FailedPoint> failures = new ArrayList<>();
    private List<NamedDelay> hooks;

    /** Those that the group's first test never runs. Another test, with other arguments, may. */
    private List<NamedDelay> idle = List.of();

    /** {@code limit} is the most rounds that this sweep gives it. */
    HookSet(String name, @Nullable HookTable table, List<NamedDelay> hooks, int earlier, int limit) {
        this.name = name;
        this.table = table;
        this.hooks = hooks;
        this.earlier = earlier;
        this.limit = limit;
    }

    List<NamedDelay> hooks() {
        return hooks;
    }

    /** Takes what the probes showed. */
    void keep(LiveSetup live) {
        idle = AutoHooks.shared(hooks.stream().filter(live::neverRuns).toList());
        hooks = AutoHooks.shared(hooks.stream()
                .filter(it -> live.running().contains(it) || live.neverRuns(it))
                .toList());
    }

    private List<NamedDelay> hooks(boolean withIdle) {
        return withIdle || idle.isEmpty() || idle.size() == hooks.size()
                ? hooks
                : hooks.stream().filter(it -> !idle.contains(it)).toList();
    }

    int nextRound() {
        return earlier + taken.nextClearBit(0);
    }

    boolean hasRoundsLeft() {
        return taken.nextClearBit(0) < limit && !stopped.containsAll(hooks);
    }

    /** Sets aside the next rounds, enough for about so many runs. {@code again} are points to try before them. */
    Look take(String key, SuiteTest test, int runs, List<NamedDelay> again) {
        List<NamedDelay> due = hooks(!test.equals(Suspect.groupOf(test).tests.get(0)));
        int from = taken.nextClearBit(0);
        int wanted = table == null ? 1 : Math.max(1, Math.min(limit - from, (runs + due.size() - 1) / due.size()));
        int next = taken.nextSetBit(from);
        int to = next < 0 ? from + wanted : Math.min(next, from + wanted);
        taken.set(from, to);
        return new Look(key, test, this, due, again, earlier + from, earlier + to);
    }

    /** Takes a look back, of which so many rounds were done. */
    void close(Look look, int rounds) {
        int end = look.from() - earlier + rounds;
        done.set(look.from() - earlier, end);
        taken.clear(end, look.to() - earlier);
    }

    boolean isStopped(NamedDelay point) {
        return stopped.contains(point.hook());
    }

    void missed(NamedDelay point) {
        partial.add(point.hook());
    }

    /** A hang or an error costs a process, so its hook is not tried again. */
    void failed(FailedPoint point) {
        failures.add(point);
        NamedDelay hook = point.delay().hook();
        if (point.tally().hangs() + point.tally().errors() > 0
                || failures.stream()
                                .filter(it -> it.delay().hook().equals(hook))
                                .count()
                        == MOST_FAILURES_A_HOOK) {
            stopped.add(hook);
        }
    }

    void stop(NamedDelay hook) {
        stopped.add(hook);
    }

    Set<NamedDelay> stopped() {
        return stopped;
    }

    /** {@code shared} says whether the group has several tests. */
    SuiteSnapshot.Covered view(boolean shared) {
        return new SuiteSnapshot.Covered(
                hooks(shared),
                table == null ? Delays.COMPILED : Delays.LIVE,
                earlier,
                earlier + done.nextClearBit(0),
                ImmutableSet.<NamedDelay>builder().addAll(partial).addAll(idle).build(),
                List.copyOf(failures));
    }
}
