package dev.ttfleet.agent.run;

import dev.ttfleet.agent.process.Child;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows a test's wait for a board that another process holds. That time does not count toward its limit. */
final class Contention {
    /** After this long the unit is better off on another board. */
    static final Duration LIMIT = Duration.ofMinutes(30);

    private static final Pattern HOLDER = Pattern.compile("\\bPID: (\\d{1,9})");

    private @Nullable String line;
    private @Nullable ProcessHandle holder;
    private boolean withItself;

    /** Whether the test waits now, given its last line if that says so. The line alone does not say when the wait ends. */
    boolean holds(Optional<String> lastLine, Child test) {
        if (lastLine.isEmpty()) {
            line = null;
            return false;
        }
        if (!lastLine.get().equals(line)) {
            line = lastLine.get();
            Matcher named = HOLDER.matcher(line);
            holder = named.find()
                    ? ProcessHandle.of(Long.parseLong(named.group(1))).orElse(null)
                    : null;
            withItself = holder != null && test.owns(holder.pid());
        }
        return !withItself && (holder == null || holder.isAlive());
    }
}
