package dev.ttfleet.agent.run;

import dev.ttfleet.common.text.Ansi;
import dev.ttfleet.common.work.Breakage;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks from a build's output the lines that say why it failed. */
final class BuildErrors {
    private static final int MOST = 40;
    private static final int LONGEST = 500;

    /** Lines that every failed build prints. Their number depends on the order of the build's jobs, so they are left out. */
    private static final Pattern ECHO = Pattern.compile(
            "^(g?make(\\[\\d+])?: (\\*\\*\\*|Leaving|Entering)|ninja: build stopped|FAILED:)|linker command failed|ld returned|too many errors|errors? generated");

    private static final Pattern NO_CLONE =
            Pattern.compile("Failed to clone repository|fatal: (unable to access|Could not read from remote)");
    private static final Pattern NO_CHECKOUT = Pattern.compile(
            "Failed to (checkout tag|get the hash|(un)?stash changes|(init|update) submodules)|fatal: reference is not a tree|CMake Error at .*-gitupdate\\.cmake");

    private final TreeMap<String, String> byEssence = new TreeMap<>();
    private @Nullable String heading;
    private @Nullable String checkoutFault;

    private String last = "";

    void take(String raw) {
        String line =
                Ansi.strip(raw.substring(0, Math.min(LONGEST, raw.length()))).strip();
        if (line.isEmpty() || ECHO.matcher(line).find()) {
            return;
        }
        last = line;
        if (NO_CHECKOUT.matcher(line).find() || NO_CLONE.matcher(line).find()) {
            checkoutFault = line;
        }
        if (heading != null) {
            keep(heading + " " + line);
            heading = null;
        } else if (line.startsWith("CMake Error") && line.endsWith(":")) {
            heading = line;
        } else if (Breakage.isError(line)) {
            keep(line);
        }
    }

    /** Which lines survive the limit does not depend on their order. */
    private void keep(String line) {
        byEssence.putIfAbsent(Breakage.essence(line), line);
        if (byEssence.size() > MOST) {
            byEssence.pollLastEntry();
        }
    }

    /** Where no line looks like an error, the last one stands for it. */
    Breakage breakage() {
        return new Breakage(byEssence.isEmpty() ? List.of(last) : List.copyOf(byEssence.values()), null);
    }

    /** The line by which the build said that it could not get a repository. That is not the commit's fault. */
    Optional<String> checkoutFault() {
        return Optional.ofNullable(checkoutFault);
    }
}
