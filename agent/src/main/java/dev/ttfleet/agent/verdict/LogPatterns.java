package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.text.UserPattern;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.LogPattern;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job's own log patterns, then the built-in ones, and its metrics' patterns. */
public final class LogPatterns {
    private static final Pattern PLAIN_START = Pattern.compile("[^\\\\\\[\\](){}.*+?^$|]*(?![*?{])");
    private static final List<BuiltIn> BUILT_IN = load();

    /** {@code start} is plain text in every match. Looking for it first keeps up with a test that prints gigabytes. */
    private record BuiltIn(Sign sign, String start, Pattern pattern) {}

    private record Own(Sign sign, UserPattern pattern) {}

    /** {@code own} tells a job's pattern from a built-in one. */
    record Match(Sign sign, boolean own) {}

    private final List<Own> own;
    private final Map<String, UserPattern> metrics = new TreeMap<>();

    /** Throws {@link PatternSyntaxException}. */
    public LogPatterns(List<LogPattern> patterns, Map<String, String> metrics) {
        own = patterns.stream()
                .map(it -> new Own(Sign.valueOf(it.meaning().name()), UserPattern.compile(it.regex())))
                .toList();
        metrics.forEach((name, regex) -> this.metrics.put(name, UserPattern.compile(regex)));
    }

    /** Whether a line says that the host lacks something, such as disk or memory. */
    public boolean blamesHost(String line) {
        return is(Sign.HOST_FAULT, line);
    }

    /** Whether a line says that the test waits for a board that another process holds. */
    public boolean showsContention(String line) {
        return is(Sign.CONTENTION, line);
    }

    private boolean is(Sign sign, String line) {
        Match match = match(line);
        return match != null && match.sign() == sign;
    }

    @Nullable
    Match match(String line) {
        for (Own candidate : own) {
            if (candidate.pattern().foundIn(line)) {
                return new Match(candidate.sign(), true);
            }
        }
        for (BuiltIn candidate : BUILT_IN) {
            if (line.contains(candidate.start())
                    && candidate.pattern().matcher(line).find()) {
                return new Match(candidate.sign(), false);
            }
        }
        return null;
    }

    /** Puts the line's values into the map. A last match that is no finite number leaves its metric without one. */
    void measure(String line, Map<String, Double> values) {
        metrics.forEach((name, pattern) -> {
            if (!name.equals(Capture.SEEN)) {
                pattern.lastValueIn(line).ifPresent(text -> values.put(name, number(text)));
            } else if (pattern.foundIn(line)) {
                values.put(name, 1.0);
            }
        });
    }

    private static double number(String text) {
        // "[0-9.]+" also takes the full stop that ends a sentence.
        String digits = text.strip().replaceFirst("\\.$", "");
        if (digits.matches("[-+]?\\d{1,3}(,\\d{3})+(\\.\\d*)?")) {
            digits = digits.replace(",", "");
        }
        return digits.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? Double.parseDouble(digits) : Double.NaN;
    }

    private static List<BuiltIn> load() {
        return Resource.text(LogPatterns.class, "patterns.txt")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" +", 2))
                .map(row -> new BuiltIn(
                        Sign.valueOf(row[0].toUpperCase(Locale.ROOT).replace('-', '_')),
                        plainStart(row[1]),
                        Pattern.compile(row[1])))
                .toList();
    }

    private static String plainStart(String regex) {
        Matcher start = PLAIN_START.matcher(regex);
        return start.lookingAt() ? start.group() : "";
    }
}
