package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.job.Lookup;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The key of a unit or a lookup, as in {@code COMMIT.2@3.1~4.0}. The first descent's has only the part before the {@code ~}.
 *
 * @param own what the descent calls it
 * @param batch counts the units of one probe, where its tests take several
 */
public record DescentKey(String own, int descent, int batch) {
    private static final Pattern NUMBERED = Pattern.compile("(.*)~(\\d+)\\.(\\d+)");

    public static DescentKey parse(String text) {
        Matcher parts = NUMBERED.matcher(text);
        return parts.matches()
                ? new DescentKey(parts.group(1), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)))
                : new DescentKey(text, 0, 0);
    }

    Unit on(Unit unit, Trial trial) {
        return new Unit(toString(), unit.tree(), unit.edits(), trial, unit.needs());
    }

    static Stream<Lookup> lookups(Descent descent, int number) {
        return descent.lookups().stream()
                .map(it -> new Lookup(new DescentKey(it.key(), number, 0).toString(), it.question()));
    }

    @Override
    public String toString() {
        return descent == 0 && batch == 0 ? own : own + "~" + descent + "." + batch;
    }
}
