package dev.ttfleet.coordinator.sweep.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A point's id, as in {@code math:start:7} or {@code math:start:7/wormhole}.
 *
 * @param arch null unless the sweep has several
 */
public record PointId(String series, int count, @Nullable String arch) {
    private static final Pattern FORM = Pattern.compile("([^/]+):(\\d{1,9})(?:/([^/]+))?");

    public static Optional<PointId> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new PointId(parts.group(1), Integer.parseInt(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return series + ":" + count + (arch == null ? "" : "/" + arch);
    }
}
