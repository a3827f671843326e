package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.TensixCore;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One delay in one actor, in the words of a report.
 *
 * @param filler null unless the job sweeps fillers
 * @param placement null unless the job sweeps placements
 * @param unit null for NOPs in a job's own counts
 * @param core null for every core
 */
public record NamedDelay(
        String actor,
        String position,
        int count,
        @Nullable String filler,
        @Nullable String placement,
        @Nullable Measure unit,
        @Nullable TensixCore core) {
    private static final Pattern UNSAFE_IN_A_SHELL = Pattern.compile("[^\\p{L}\\p{N}_.:=-]+");

    private static final Pattern CORE = Pattern.compile(":core(\\d{1,3})\\.(\\d{1,3})$");

    /** What a count counts. */
    public enum Measure {
        NOPS,
        CYCLES
    }

    public static NamedDelay at(String actor, String position) {
        return new NamedDelay(actor, position, 0, null, null, null, null);
    }

    public NamedDelay times(int otherCount) {
        return new NamedDelay(actor, position, otherCount, filler, placement, unit, core);
    }

    /** Its position, filler and placement alone. */
    public NamedDelay hook() {
        return new NamedDelay(actor, position, 0, filler, placement, null, null);
    }

    NamedDelay in(Measure measure) {
        return new NamedDelay(
                actor, position, count, measure == Measure.CYCLES ? null : filler, placement, measure, core);
    }

    NamedDelay on(TensixCore chosen) {
        return new NamedDelay(actor, position, count, filler, placement, unit, chosen);
    }

    /** Everything but the count, as a part of a point's id: {@code math:start:risc_nop}. */
    public String name() {
        return Stream.concat(Stream.of(actor, position), details().stream())
                .map(NamedDelay::safe)
                .collect(Collectors.joining(":"));
    }

    /** This delay, or those of its escalations, that have a name. */
    Stream<NamedDelay> readings(String name) {
        Stream<NamedDelay> onCore = CORE.matcher(name)
                .results()
                .map(it -> on(new TensixCore(Integer.parseInt(it.group(1)), Integer.parseInt(it.group(2)))));
        return Stream.concat(Stream.of(this, in(Measure.NOPS), in(Measure.CYCLES)), onCore)
                .filter(it -> it.name().equals(name));
    }

    /** The optional axes that apply, a word each. */
    public List<String> details() {
        return Stream.of(
                        filler,
                        placement,
                        unit == null ? null : Json.word(unit),
                        core == null ? null : "core" + core.x() + "." + core.y())
                .filter(Objects::nonNull)
                .toList();
    }

    /** A user's name as it stands in an id, where it needs no quoting in a shell. */
    public static String safe(String name) {
        return UNSAFE_IN_A_SHELL.matcher(name).replaceAll("_");
    }
}
