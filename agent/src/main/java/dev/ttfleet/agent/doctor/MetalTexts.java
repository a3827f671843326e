package dev.ttfleet.agent.doctor;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks in a tt-metal checkout for the log texts and variables that verdicts rest on, which change between commits. */
final class MetalTexts {
    private static final Diagnosis.Subject TEXTS = new Diagnosis.Subject("log-texts");
    private static final List<String> FOLDERS = List.of("tt_metal", "models/common");
    private static final Pattern SOURCE = Pattern.compile(".*\\.(cpp|hpp|h|py)");
    private static final String PATTERNS = "find this commit's wording, and add it to test.patterns";
    private static final String NEWER = "use a newer commit, or one with its submodules checked out";

    /** {@code text} is a part that stands whole in the source, between the places where values go. */
    private record Reliance(String text, String loss, String mend) {}

    private static final List<Reliance> RELIANCES = List.of(
            new Reliance(
                    "waiting for physical cores to finish", "a hang in slow dispatch may pass for a crash", PATTERNS),
            new Reliance("TIMEOUT: device timeout", "a hang in fast dispatch may pass for a crash", PATTERNS),
            new Reliance("failed to initialize FW", "a wedged board may pass for a test's hang", PATTERNS),
            new Reliance("Read 0xffffffff", "a dead board may pass for a crash", PATTERNS),
            new Reliance("Waiting for lock", "a wait for a busy card may pass for a hang", PATTERNS),
            new Reliance("build failed. Log:", "a kernel that does not compile may pass for a crash", PATTERNS),
            new Reliance(
                    "ot supported for slow dispatch", "a test that needs fast dispatch may pass for a crash", PATTERNS),
            new Reliance("non-finite values", "a NaN may pass for a mismatch", PATTERNS),
            new Reliance("TT_VISIBLE_DEVICES", "a test takes every card of the host", NEWER),
            new Reliance("TT_METAL_CACHE", "tests on different boards overwrite each other's kernels", NEWER),
            new Reliance("TT_METAL_SLOW_DISPATCH_MODE", "a sweep may not run in slow dispatch", NEWER),
            new Reliance("TT_METAL_OPERATION_TIMEOUT_SECONDS", "each hang lasts the whole of test.timeout", NEWER));

    private MetalTexts() {}

    static List<Diagnosis> check(@Nullable Path checkout) throws IOException {
        if (checkout == null) {
            return List.of(TEXTS.skipped("no --metal was given"));
        }
        var missing = new ArrayList<>(RELIANCES);
        for (Path folder : FOLDERS.stream()
                .map(checkout::resolve)
                .filter(Files::isDirectory)
                .toList()) {
            try (Stream<Path> files = Files.find(
                    folder.toRealPath(),
                    Integer.MAX_VALUE,
                    (file, attributes) -> attributes.isRegularFile()
                            && SOURCE.matcher(file.toString()).matches())) {
                for (Iterator<Path> each = files.iterator(); each.hasNext() && !missing.isEmpty(); ) {
                    String source = Files.readString(each.next(), StandardCharsets.ISO_8859_1);
                    missing.removeIf(reliance -> source.contains(reliance.text()));
                }
            }
        }
        return TEXTS.okUnless(
                missing.stream()
                        .map(it -> TEXTS.warning("no source has '" + it.text() + "', so " + it.loss(), it.mend()))
                        .toList(),
                checkout + " has all " + RELIANCES.size()
                        + " texts and variables that were sought; ttfleet needs no pytest-repeat");
    }
}
