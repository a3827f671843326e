package dev.ttfleet.cli.flags;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job file that is made from flags, and that its user has never seen. */
public final class FlagsFile {
    private static final String NAME = "flags.json";
    private static final Pattern PLACE = Pattern.compile("^" + Pattern.quote(NAME) + "(:\\d+)*: ");

    private FlagsFile() {}

    public static SavedJobFile of(JsonNode job, Path folder) {
        return new SavedJobFile(NAME, folder, Json.bytes(job));
    }

    /** A refusal's message, with {@code where} in place of this file's name and line. */
    public static String explain(Exception refusal, String where) {
        return PLACE.matcher(String.valueOf(refusal.getMessage())).replaceFirst(Matcher.quoteReplacement(where));
    }

    /** An empty value would count as absent in a job file, so an unset shell variable would go unnoticed. */
    public static Optional<String> given(String flag, @Nullable String value) {
        if (value != null && value.isBlank()) {
            throw new BadInputException(flag + " is empty");
        }
        return Optional.ofNullable(value);
    }
}
