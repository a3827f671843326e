package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Verdict;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The telling lines and the metrics of one stretch of output. */
final class Evidence {
    private static final int MAX_LENGTH = 300;
    private static final Pattern WARNING_LEVEL = Pattern.compile("(?i)\\| *warn(ing)? *\\|");

    /** What tt-metal and UMD throw is logged as critical or fatal. At these levels they have gone on. */
    private static final Pattern NOT_THROWN = Pattern.compile("(?i)\\| *(info|warn(ing)?|error) *\\|");

    /** Lines that quote another, perhaps cut short: pytest's summary. */
    private static final Pattern SUMMARY = Pattern.compile("(FAILED|ERROR) \\S+.* - ");

    /** The first line of each kind, in the order in which they came. */
    private final Map<Sign, String> signs = new LinkedHashMap<>();

    final Map<String, Double> metrics = new HashMap<>();
    private @Nullable String ownSkip;
    private @Nullable String lastLine;
    private @Nullable String complaint;

    /** Takes a line that is no quotation. Returns its meaning, if it has one. */
    @Nullable
    Sign add(String line, LogPatterns patterns) {
        if (line.isBlank()) {
            return null;
        }
        // An exception of tt-metal's has its words before its backtrace.
        lastLine = line.startsWith(" --- ") || line.equals("backtrace:") ? lastLine : line;
        if (line.startsWith("E   ") || line.startsWith("ERROR: ") || line.contains(": error: ")) {
            complaint = line;
        }
        if (!line.endsWith("...") || !SUMMARY.matcher(line).lookingAt()) {
            patterns.measure(line, metrics);
        }
        LogPatterns.Match match = patterns.match(line);
        if (match == null) {
            return null;
        }
        if (match.sign() == Sign.SURVIVED) {
            signs.values().removeIf(it -> it.contains("run_mailbox") || it.contains("Timeout (10000 ms)"));
        }
        if (!match.own()
                && (match.sign() == Sign.BOARD_FAULT || match.sign() == Sign.STUCK)
                && NOT_THROWN.matcher(line).find()) {
            return null;
        }
        boolean blamesHost = !match.own() && (match.sign() == Sign.HOST_FAULT || match.sign() == Sign.HOST_WARNING);
        signs.putIfAbsent(
                blamesHost && WARNING_LEVEL.matcher(line).find() ? Sign.MERE_WARNING : match.sign(), shorten(line));
        if (match.own() && match.sign() == Sign.SKIP) {
            ownSkip = shorten(line);
        }
        return match.sign();
    }

    Evidence and(Evidence later) {
        var both = new Evidence();
        for (Evidence part : List.of(this, later)) {
            part.signs.forEach(both.signs::putIfAbsent);
            both.metrics.putAll(part.metrics);
            both.ownSkip = part.ownSkip == null ? both.ownSkip : part.ownSkip;
            both.lastLine = part.lastLine == null ? both.lastLine : part.lastLine;
            both.complaint = part.complaint == null ? both.complaint : part.complaint;
        }
        return both;
    }

    Optional<String> lineOf(Sign sign) {
        return Optional.ofNullable(signs.get(sign));
    }

    /** A description with the last line of output, if there was any. */
    String withLastLine(String what) {
        return lastLine == null ? what : what + ": " + shorten(lastLine);
    }

    /** The line most likely to say why a command could not start. */
    String cause() {
        String line = signs.getOrDefault(Sign.HOST_FAULT, complaint != null ? complaint : lastLine);
        return line == null ? "it printed nothing" : shorten(line);
    }

    /** Text never fails a run that passed; only a job's own pattern can say that it was skipped. */
    Judgement ofSuccess() {
        return Judgement.of(ownSkip == null ? Verdict.PASS : Verdict.SKIP, ownSkip);
    }

    /** The hang, or the fault of the board, that the lines show. Whichever came first caused the other. */
    Optional<Judgement> ofBoard(boolean boardWorked) {
        for (Map.Entry<Sign, String> sign : signs.entrySet()) {
            if (sign.getKey() == Sign.HANG || (sign.getKey() == Sign.STUCK && boardWorked)) {
                return Optional.of(Judgement.of(Verdict.HANG, sign.getValue()));
            }
            if (sign.getKey() == Sign.BOARD_FAULT || sign.getKey() == Sign.STUCK) {
                return Optional.of(verdict(Sign.NAN, Verdict.NAN)
                        .or(() -> verdict(Sign.MISMATCH, Verdict.MISMATCH))
                        .orElse(Judgement.of(Verdict.ERROR, sign.getValue()))
                        .blamingBoard(true));
            }
        }
        return Optional.ofNullable(signs.get(Sign.TIMEOUT)).map(line -> Judgement.of(Verdict.HANG, line));
    }

    /** What the lines say about a run that failed, if anything. */
    Optional<Judgement> ofFailure(boolean boardWorked) {
        return ofBoard(boardWorked)
                .or(() -> hostFault(Sign.HOST_FAULT))
                .or(() -> verdict(Sign.VIOLATION, Verdict.ERROR))
                .or(() -> verdict(Sign.UNSUPPORTED, Verdict.SKIP))
                .or(() -> verdict(Sign.COMPILE_ERROR, Verdict.COMPILE_ERROR))
                .or(() -> verdict(Sign.NAN, Verdict.NAN))
                .or(() -> ownSkip == null ? Optional.empty() : Optional.of(ofSuccess()))
                .or(() -> verdict(Sign.MISMATCH, Verdict.MISMATCH))
                .or(() -> verdict(Sign.SKIP, Verdict.SKIP))
                .or(() -> hostFault(Sign.HOST_WARNING))
                .or(() -> boardWorked ? Optional.empty() : hostFault(Sign.MERE_WARNING));
    }

    private Optional<Judgement> hostFault(Sign sign) {
        return Optional.ofNullable(signs.get(sign)).map(line -> Judgement.fault(Outcome.HOST_FAULT, line));
    }

    private Optional<Judgement> verdict(Sign sign, Verdict verdict) {
        return Optional.ofNullable(signs.get(sign)).map(line -> Judgement.of(verdict, line));
    }

    static String shorten(String line) {
        String text = line.strip();
        return text.length() <= MAX_LENGTH ? text : text.substring(0, text.offsetByCodePoints(MAX_LENGTH, -1)) + "...";
    }
}
