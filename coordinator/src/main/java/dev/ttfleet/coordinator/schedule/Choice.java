package dev.ttfleet.coordinator.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a job's boards, during one round. The units that may go to the same boards share one, and it equals only
 * itself, so that what follows from the boards alone is worked out once and not for each unit.
 */
final class Choice {
    static final Choice NONE = new Choice(Set.of());

    private final Set<Slot> slots;
    private final Map<Object, Choice> narrowed = new HashMap<>();

    private @Nullable Map<Host, List<Slot>> byHost;

    /** Takes a set with a stable order. */
    Choice(Set<Slot> slots) {
        this.slots = slots;
    }

    static Choice of(Stream<Slot> slots) {
        return new Choice(slots.collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    Set<Slot> slots() {
        return slots;
    }

    Set<Host> hosts() {
        return byHost().keySet();
    }

    /** Those of its boards that are on some hosts. */
    List<Slot> on(Set<Host> some) {
        Map<Host, List<Slot>> own = byHost();
        List<Slot> found = new ArrayList<>();
        for (Host host : some.size() < own.size() ? some : own.keySet()) {
            if (some.contains(host)) {
                found.addAll(own.getOrDefault(host, List.of()));
            }
        }
        return found;
    }

    private Map<Host, List<Slot>> byHost() {
        if (byHost == null) {
            byHost = slots.stream().collect(Collectors.groupingBy(Slot::host, LinkedHashMap::new, Collectors.toList()));
        }
        return byHost;
    }

    Choice where(Predicate<Slot> test) {
        return slots.stream().allMatch(test) ? this : of(slots.stream().filter(test));
    }

    /** Those that pass a test, or all if none does. */
    Choice prefer(Predicate<Slot> better) {
        Choice preferred = where(better);
        return preferred.isEmpty() ? this : preferred;
    }

    /** Narrows it once for each reason. */
    Choice once(Object reason, Function<Choice, Choice> narrowing) {
        return isEmpty() ? this : narrowed.computeIfAbsent(reason, it -> narrowing.apply(this));
    }

    /** Those of its boards that are offered, in the order of the offer. */
    Stream<Slot> among(Set<Slot> offered) {
        return slots.size() == 1
                ? slots.stream().filter(offered::contains)
                : offered.stream().filter(slots::contains);
    }
}
