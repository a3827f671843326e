package dev.ttfleet.agent.board.reset;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of tt-smi or of the driver. */
public record Version(int major, int minor, int patch) {
    private static final Pattern FORM = Pattern.compile("^(?:tt-smi\\s+)?v?(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})");

    /** Reads the start of a line, so that a suffix such as {@code -pre} does no harm. */
    public static Optional<Version> parse(String line) {
        Matcher match = FORM.matcher(line.strip());
        return match.find()
                ? Optional.of(new Version(
                        Integer.parseInt(match.group(1)),
                        Integer.parseInt(match.group(2)),
                        Integer.parseInt(match.group(3))))
                : Optional.empty();
    }

    public boolean atLeast(Version other) {
        return Arrays.compare(new int[] {major, minor, patch}, new int[] {other.major, other.minor, other.patch}) >= 0;
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
