package dev.ttfleet.agent.run;

import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;

/** The verdicts of one run's tests, as many as a result can carry. Where there are more, the worst stay. */
final class TestList {
    static final int MOST = Trial.MOST_LISTED;
    private static final int MAX_NAME = 300;

    private final SortedMap<String, Verdict> verdicts = new TreeMap<>();

    /** The first to go comes first. */
    private final NavigableSet<Map.Entry<String, Verdict>> ranked =
            new TreeSet<>(Map.Entry.<String, Verdict>comparingByValue()
                    .thenComparing(Map.Entry.<String, Verdict>comparingByKey().reversed()));

    private boolean cut;

    /** A name that comes twice keeps its worse verdict. */
    void add(String fullName, Verdict verdict) {
        String name = shortened(fullName);

        ranked.remove(Map.entry(name, verdicts.getOrDefault(name, verdict)));
        ranked.add(Map.entry(name, verdicts.merge(name, verdict, Verdict::worse)));
        if (verdicts.size() > MOST) {
            verdicts.remove(Objects.requireNonNull(ranked.pollFirst()).getKey());
            cut = true;
        }
    }

    void addAll(TestList other) {
        other.verdicts.forEach(this::add);
        cut |= other.cut;
    }

    SortedMap<String, Verdict> verdicts() {
        return verdicts;
    }

    boolean isCut() {
        return cut;
    }

    boolean allSkipped() {
        return !ranked.isEmpty() && ranked.last().getValue() == Verdict.SKIP;
    }

    /** Two long names stay apart. */
    private static String shortened(String name) {
        return name.length() <= MAX_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(MAX_NAME, -12)) + "..."
                        + DigestUtils.sha256Hex(name).substring(0, 8);
    }
}
