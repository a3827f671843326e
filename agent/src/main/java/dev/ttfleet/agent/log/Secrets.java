package dev.ttfleet.agent.log;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.text.Secrecy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that no log, result, artefact or patch may hold. Any thread may call. */
public final class Secrets {
    /** A shorter value, such as the 1 of a flag, is no secret, and hiding it would make a log unreadable. */
    private static final int SHORTEST = 6;

    /** Pytest cuts the middle out of a long value, so a part of a key is hidden from this length on. */
    private static final int SHORTEST_PART = 10;

    private static final Pattern WORD = Pattern.compile("[\\w+/=-]{16,}");
    private static final Pattern KEY = Pattern.compile("\\p{Alnum}{12}");
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("://(?:[^/@:\\s]*:)?([^/@\\s]+)@");
    private static final byte[] REDACTED = "[redacted]".getBytes(StandardCharsets.US_ASCII);

    private final List<Replacer.Rule> rules = new ArrayList<>();
    private volatile Replacer replacer = new Replacer(rules);

    /**
     * The values that an agent's commands get and must not show.
     *
     * @param own the agent's environment
     */
    public static List<String> of(AgentConfig config, Map<String, String> own) {
        var values = new ArrayList<String>();
        own.forEach((name, value) -> {
            if (config.fixerEnv().contains(name)
                    || (config.passEnv().contains(name) && !Secrecy.isHarmless(name, value))) {
                values.add(value);
            }
        });
        config.env().forEach((name, value) -> {
            if (Secrecy.looksSecret(name, value)) {
                values.add(value);
            }
        });
        return values;
    }

    /** Logs are written by the line, so each line of a value is hidden by itself. */
    public synchronized void add(String value) {
        Stream.concat(
                        value.lines().map(String::strip),
                        PASSWORD_IN_URL.matcher(value).results().map(it -> it.group(1)))
                .filter(it -> it.length() >= SHORTEST)
                .flatMap(Secrets::spellings)
                .distinct()
                .forEach(it -> rules.add(wholeOrCut(it)));
        for (String key : WORD.matcher(value)
                .results()
                .map(MatchResult::group)
                .filter(KEY.asPredicate())
                .toList()) {
            byte[] bytes = key.getBytes(StandardCharsets.US_ASCII);
            for (int from = 0; from + SHORTEST_PART <= bytes.length; from++) {
                rules.add(new Replacer.Rule(bytes, from, SHORTEST_PART));
            }
        }
        replacer = new Replacer(rules);
    }

    /** A quotation may end inside a value. The start of a URL is no secret. */
    private static Replacer.Rule wholeOrCut(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new Replacer.Rule(
                bytes, 0, text.matches("\\w+(://|%3A).*") ? bytes.length : Math.min(bytes.length, SHORTEST_PART));
    }

    /** As it stands, and as a URL, JSON, Python and XML quote it. */
    private static Stream<String> spellings(String text) {
        String escaped = text.replace("\\", "\\\\");
        String xml = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return Stream.of(
                text,
                URLEncoder.encode(text, StandardCharsets.UTF_8),
                escaped,
                escaped.replace("\"", "\\\""),
                escaped.replace("'", "\\'"),
                xml,
                xml.replace("\"", "&quot;"));
    }

    public boolean foundIn(String text) {
        return replacer.foundIn(text.getBytes(StandardCharsets.UTF_8));
    }

    public String hiddenIn(String text) {
        if (!foundIn(text)) {
            return text;
        }
        var hidden = new ByteArrayOutputStream();
        try {
            replacer.copy(
                    new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
                    hidden,
                    (rule, length) -> REDACTED);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return hidden.toString(StandardCharsets.UTF_8);
    }

    /** Copies a file's content with an asterisk for each byte of a secret, so that a binary format keeps its offsets. */
    public void copyMasked(InputStream in, OutputStream out) throws IOException {
        replacer.copy(in, out, (rule, length) -> "*".repeat(length).getBytes(StandardCharsets.US_ASCII));
    }
}
