package dev.ttfleet.agent.run;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** The wording of why an attempt gave no verdict. */
final class Reasons {
    static final String HALTED = "stopped on request";
    private static final int MAX_QUOTE = 300;

    private Reasons() {}

    static String of(Exception e) {
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + " does not exist";
        }
        if (e instanceof AccessDeniedException) {
            return "no permission for " + e.getMessage();
        }
        return Objects.toString(e.getMessage(), e.toString());
    }

    static String exited(String what, int code, String line) {
        String quote = line.strip();
        return what + " exited with " + code
                + (quote.isEmpty() ? "" : ": " + quote.substring(0, Math.min(MAX_QUOTE, quote.length())));
    }
}
