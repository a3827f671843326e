package dev.ttfleet.common.api;

import java.util.stream.Stream;

/**
 * A file that an attempt brought back.
 *
 * @param attempt its number within the job
 * @param counted whether the attempt's result is the one that the report uses
 * @param path relative to the tree's root
 */
public record Artefact(long attempt, String unit, boolean counted, String path, long bytes) {
    public static final long MAX_ATTEMPT_BYTES = 1L << 30;

    /** Whether a name stays below any folder that it is put in. */
    public static boolean isPath(String path) {
        return path.length() <= 1000
                && path.chars().noneMatch(Character::isISOControl)
                && Stream.of(path.split("/", -1))
                        .noneMatch(name -> name.isEmpty() || name.equals(".") || name.equals(".."));
    }
}
