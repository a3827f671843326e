package dev.ttfleet.common.work;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Why a build failed.
 *
 * @param errors its error lines, each kind once
 * @param fix present if a fixer ran
 */
public record Breakage(List<String> errors, @Nullable Fix fix) {
    /** What comes before this on a line is a place. */
    private static final Pattern ERROR = Pattern.compile(
            "(?i:\\b(fatal )?error( ?\\[?[A-Z]*\\d+]?)?:)|undefined (reference|symbol)|multiple definition|CMake Error|\\b[A-Z]\\w+Error:");

    private static final Pattern FOLDERS = Pattern.compile("[^\\s'\"`‘(<\\[]*/");
    private static final Pattern POSITION =
            Pattern.compile("(?<=\\w)(:\\d+)+|\\(\\d+(,\\d+)?\\)(?=:)|\\bline \\d+|\\b0x\\p{XDigit}+");

    public Breakage {
        errors = List.copyOf(errors);
    }

    /**
     * What a fixer did.
     *
     * @param patch null unless it mended the errors
     * @param note how it went, fit to show to the user
     */
    public record Fix(@Nullable String patch, String note, Duration time) {}

    public static boolean isError(String line) {
        return ERROR.matcher(line).find();
    }

    /** An error line without its place, folders, line numbers and addresses. */
    public static String essence(String line) {
        Matcher error = ERROR.matcher(line);
        String message = error.find() ? line.substring(error.start()) : line;
        return POSITION.matcher(FOLDERS.matcher(message).replaceAll(""))
                .replaceAll("")
                .replaceAll("\\s+", " ")
                .strip();
    }

    /** Equal for the same errors, in whatever order, files, lines and build folder. */
    public String signature() {
        return DigestUtils.sha256Hex(errors.stream()
                        .map(Breakage::essence)
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining("\n")))
                .substring(0, 12);
    }
}
