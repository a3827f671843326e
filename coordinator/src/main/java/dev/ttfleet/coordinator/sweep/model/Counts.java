package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.yaml.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists of NOP counts, as users write them: {@code 0-100}, {@code 0..100}, {@code 1-8,16,32}. */
public final class Counts {
    /** More NOPs than this fit no processor's code memory. */
    public static final int LARGEST = 20_000;

    private static final int MOST_NAMED = 24;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:\\s*(?:-|\\.\\.)\\s*(\\d{1,18}))?");

    private Counts() {}

    /** The counts above 0, ascending and each once. Count 0 is the baseline, which always runs. */
    public static List<Integer> read(Value value) {
        var counts = new BitSet();
        for (Value item : value.list()) {
            for (String part : item.text().split(",", -1)) {
                add(part.strip(), item, counts);
            }
        }
        counts.clear(0);
        if (counts.isEmpty()) {
            throw value.refuse("holds no count above 0, so there is nothing to sweep; try 0-100");
        }
        return counts.stream().boxed().toList();
    }

    private static void add(String part, Value item, BitSet counts) {
        Matcher range = RANGE.matcher(part);
        if (!range.matches()) {
            throw item.refuse("has '" + part + "', which is no count or range; write 0-100, 0..100 or 1-8,16,32");
        }
        long from = Long.parseLong(range.group(1));
        long to = range.group(2) == null ? from : Long.parseLong(range.group(2));
        if (from > to) {
            throw item.refuse("has the range " + part + ", which runs backwards; write " + to + "-" + from);
        }
        if (to > LARGEST) {
            throw item.refuse("goes up to " + to + ", and the largest count is " + LARGEST
                    + "; for long delays use escalate: [coarse]");
        }
        counts.set((int) from, (int) to + 1);
    }

    /** Ascending counts in the short form that {@link #read} takes. */
    public static String write(List<Integer> counts) {
        var parts = new ArrayList<String>();
        int start = 0;
        for (int i = 1; i <= counts.size(); i++) {
            if (i == counts.size() || counts.get(i) != counts.get(i - 1) + 1) {
                parts.add(i - start == 1 ? counts.get(start).toString() : counts.get(start) + "-" + counts.get(i - 1));
                start = i;
            }
        }
        return String.join(", ", parts);
    }

    /** As {@link #write}, but short enough for a line however scattered the counts are. */
    public static String abridge(List<Integer> counts) {
        String all = write(counts);
        boolean crowded = all.chars().filter(it -> it == ',').count() >= MOST_NAMED;
        return crowded ? write(counts.subList(0, MOST_NAMED)) + " and " + (counts.size() - MOST_NAMED) + " more" : all;
    }
}
