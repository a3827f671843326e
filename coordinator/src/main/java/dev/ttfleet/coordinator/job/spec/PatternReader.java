package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.text.UserPattern;
import dev.ttfleet.common.yaml.Value;
import java.util.regex.PatternSyntaxException;

/** Reads a regular expression for lines of output. */
public final class PatternReader {
    private static final int MAX_PATTERN_LENGTH = 2000;

    private PatternReader() {}

    public static String read(Value item) {
        String regex = item.text();
        if (regex.length() > MAX_PATTERN_LENGTH) {
            throw item.refuse("is longer than the limit of " + MAX_PATTERN_LENGTH + " characters");
        }
        try {
            if (UserPattern.compile(regex).foundIn("")) {
                throw item.refuse("matches even an empty line; make it match only the lines that you mean");
            }
        } catch (PatternSyntaxException e) {
            throw item.refuse("is not a regular expression: " + e.getDescription());
        } catch (UserPattern.TooSlowException e) {
            throw item.refuse("takes too long; remove its nested repetition");
        }
        return regex;
    }
}
