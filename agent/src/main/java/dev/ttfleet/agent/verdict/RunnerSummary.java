package dev.ttfleet.agent.verdict;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sees from a test runner's last lines that it ran nothing. Googletest, ctest, lit and unittest then exit with 0. */
final class RunnerSummary {
    private static final Pattern NOTHING = Pattern.compile(String.join(
            "|",
            "(=+ )?\\d+ (skipped|xfailed)(, \\d+ (xfailed|deselected|warnings?))* in [\\d.]+s",
            "\\[  PASSED  ] 0 tests",
            "No tests were found!!!",
            " *\\d+/\\d+ Test +#\\d+: .*\\*\\*\\*(Skipped|Not Run \\(Disabled)",
            "  (Unsupported|Skipped|Excluded|Expectedly Failed)( Tests)? *: +[1-9]",
            "error: (filter did not match|did not discover) any tests",
            "Ran 0 tests in "));
    private static final Pattern SOMETHING = Pattern.compile(String.join(
            "|",
            "(=+ )?(\\d+ \\w+, )*\\d+ passed.* in [\\d.]+s",
            "\\[  PASSED  ] [1-9]",
            " *\\d+/\\d+ Test +#\\d+: .* Passed ",
            "  (Passed|Expected Passes|Passed With Retry) *: +[1-9]"));
    private static final Pattern UNITTEST = Pattern.compile("Ran ([1-9]\\d*) tests? in ");

    private @Nullable String nothing;
    private boolean something;

    /** The line with which unittest would say that it skipped all that it has just run. */
    private @Nullable String allSkipped;

    void line(String line) {
        if (line.isEmpty() || line.length() > 1000) {
            return;
        }
        if (line.equals(allSkipped) || NOTHING.matcher(line).lookingAt()) {
            nothing = line;
        } else {
            something |= allSkipped != null || SOMETHING.matcher(line).lookingAt();
        }
        Matcher ran = UNITTEST.matcher(line);
        allSkipped = ran.lookingAt() ? "OK (skipped=" + ran.group(1) + ")" : null;
    }

    /** The line that says so, unless another runner of the same command did run a test. */
    Optional<String> nothingRan() {
        return Optional.ofNullable(nothing).filter(it -> !something).map(Evidence::shorten);
    }
}
