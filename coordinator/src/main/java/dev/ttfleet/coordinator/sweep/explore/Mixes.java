package dev.ttfleet.coordinator.sweep.explore;

import com.google.common.primitives.Ints;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs with random counts at several live sites at once, each of which tries many points. A mix that fails is halved until one
 * delay is left. A subject is {@code mix~NUMBER}, with {@code ~STEP} for a halving.
 */
public final class Mixes {
    private static final int MOST = 200;
    private static final int POINTS_A_MIX = 10;
    private static final int RUNS_OF_A_HALF = 4;
    private static final int MOST_SHUFFLES = 3;

    /** After so many failures that led nowhere, the test is too noisy for mixes. */
    private static final int MOST_HALVED = 3;

    private final String prefix;
    private final List<NamedDelay> hooks;
    private final List<Integer> counts;
    private final long seed;
    private final BitSet pending = new BitSet();
    private @Nullable Halving halving;
    private int halved;

    public record Mix(String subject, List<NamedDelay> delays, int runs) {}

    /** The fewest delays that were seen to fail together. */
    public record Isolated(List<NamedDelay> delays, Symptom symptom) {}

    public Mixes(String prefix, List<NamedDelay> hooks, List<Integer> counts, long seed) {
        this.prefix = prefix + "mix~";
        this.hooks = hooks;
        this.counts = counts;
        this.seed = seed;
        pending.set(0, hooks.size() < 4 ? 0 : Math.min(MOST, hooks.size() * counts.size() / POINTS_A_MIX));
    }

    public boolean owns(String subject) {
        return subject.startsWith(prefix);
    }

    public boolean isDone() {
        return halving == null && pending.isEmpty();
    }

    public void stop() {
        pending.clear();
        halving = null;
    }

    public Iterator<Mix> next() {
        return halving != null
                ? List.of(halving.half()).iterator()
                : pending.stream()
                        .mapToObj(number -> new Mix(prefix + number, delaysOf(number), 1))
                        .iterator();
    }

    /** A quarter or a half of the sites: with all of them, the delays mostly cancel out. */
    private List<NamedDelay> delaysOf(int number) {
        var random = new Random(new SplittableRandom(seed + number).nextLong());
        var shuffled = new ArrayList<>(hooks);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.max(2, hooks.size() / (number % 2 == 0 ? 2 : 4))).stream()
                .map(it -> it.times(counts.get(random.nextInt(counts.size()))))
                .toList();
    }

    public Optional<Isolated> observe(String subject, Tally tally) {
        if (halving != null && halving.half().subject().equals(subject)) {
            Optional<Isolated> isolated = halving.observe(tally);
            if (isolated.isPresent()) {
                halving = null;
                if (++halved == MOST_HALVED) {
                    stop();
                }
            }
            return isolated;
        }
        Integer number = Ints.tryParse(subject.substring(prefix.length()));
        if (number != null && pending.get(number)) {
            pending.clear(number);
            if (halving == null) {
                halving = Symptom.commonest(tally)
                        .map(it -> new Halving(number, it))
                        .orElse(null);
            }
        }
        return Optional.empty();
    }

    private final class Halving {
        private final int number;
        private final Symptom symptom;
        private List<NamedDelay> suspects;
        private int step;
        private int misses;

        Halving(int number, Symptom symptom) {
            this.number = number;
            this.symptom = symptom;
            this.suspects = delaysOf(number);
        }

        Mix half() {
            int middle = suspects.size() / 2;
            return new Mix(
                    prefix + number + "~" + step,
                    misses % 2 == 0 ? suspects.subList(0, middle) : suspects.subList(middle, suspects.size()),
                    RUNS_OF_A_HALF);
        }

        Optional<Isolated> observe(Tally tally) {
            if (symptom.in(tally) > 0) {
                suspects = List.copyOf(half().delays());
                misses = 0;
            } else if (++misses % 2 == 0) { // The failure needs a delay from each half.
                suspects = new ArrayList<>(suspects);
                Collections.shuffle(suspects, new Random(seed + step));
            }
            step++;
            boolean over = suspects.size() == 1 || misses == 2 * (suspects.size() == 2 ? 1 : MOST_SHUFFLES);
            return over ? Optional.of(new Isolated(List.copyOf(suspects), symptom)) : Optional.empty();
        }
    }
}
