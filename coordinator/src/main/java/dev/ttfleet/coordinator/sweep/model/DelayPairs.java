package dev.ttfleet.coordinator.sweep.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Every combination of two actors' positions and counts, numbered so that a sample needs no list of them all. */
final class DelayPairs {
    private final SourceVersion version;
    private final List<Integer> counts;
    private final List<Couple> couples = new ArrayList<>();
    private final long size;

    /** Two actors' positions. {@code first} is the number of the first of their combinations. */
    private record Couple(List<NamedDelay> one, List<NamedDelay> other, long first) {}

    DelayPairs(SourceVersion version, List<NamedDelay> live, List<Integer> counts) {
        this.version = version;
        this.counts = counts;
        Map<String, List<NamedDelay>> byActor = live.stream().collect(Collectors.groupingBy(NamedDelay::actor));
        List<Actor> actors = version.hooks().actors();
        long total = 0;
        for (int i = 0; i < actors.size(); i++) {
            for (Actor other : actors.subList(i + 1, actors.size())) {
                List<NamedDelay> ones = byActor.get(actors.get(i).name());
                List<NamedDelay> others = byActor.get(other.name());
                if (ones != null && others != null && version.hooks().combine(actors.get(i), other)) {
                    couples.add(new Couple(ones, others, total));
                    total += (long) ones.size() * others.size() * counts.size() * counts.size();
                }
            }
        }
        this.size = total;
    }

    /** All of them if they fit the budget, and otherwise that many, drawn evenly. */
    List<Series> within(int budget, long seed) {
        var chosen = new TreeSet<Long>();
        var random = new SplittableRandom(seed);
        // Floyd's sampling: no repeats and no retries.
        for (long top = Math.max(0, size - budget); top < size; top++) {
            if (!chosen.add(random.nextLong(top + 1))) {
                chosen.add(top);
            }
        }
        int width = counts.size();
        var rows = new TreeMap<Long, List<Integer>>();
        chosen.forEach(
                it -> rows.computeIfAbsent(it / width, row -> new ArrayList<>()).add(counts.get((int) (it % width))));
        return rows.entrySet().stream()
                .map(row -> series(row.getKey() * width, row.getValue()))
                .toList();
    }

    private Series series(long number, List<Integer> swept) {
        Couple couple = couples.stream()
                .filter(it -> it.first() <= number)
                .reduce((earlier, later) -> later)
                .orElseThrow();
        long row = (number - couple.first()) / counts.size();
        long positions = row / counts.size();
        NamedDelay pinned = couple.other()
                .get((int) (positions % couple.other().size()))
                .times(counts.get((int) (row % counts.size())));
        return Series.of(
                version, couple.one().get((int) (positions / couple.other().size())), pinned, Escalation.PAIRS, swept);
    }
}
