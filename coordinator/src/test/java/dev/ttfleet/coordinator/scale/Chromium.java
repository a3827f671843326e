package dev.ttfleet.coordinator.scale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.text.Resource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Drives the machine's Chromium through ChromeDriver's own protocol, since a benchmark has only the product's jars. */
final class Chromium implements AutoCloseable {
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");

    /** They keep it off the network. The end-to-end tests read the same file. */
    private static final List<String> ARGUMENTS =
            Resource.text(Chromium.class, "chromium-flags.txt").lines().toList();

    private final Process process = new ProcessBuilder("chromedriver", "--port=0")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    private final Server driver;
    private final String session;

    Chromium() throws IOException {
        try {
            String port = process.inputReader(StandardCharsets.UTF_8)
                    .lines()
                    .map(STARTED::matcher)
                    .filter(Matcher::find)
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            driver = new Server("http://127.0.0.1:" + port, "");
            var arguments = new ArrayList<>(ARGUMENTS);
            if (System.getProperty("user.name").equals("root")) {
                arguments.add("--no-sandbox");
            }
            Object wish = Map.of(
                    "capabilities", Map.of("alwaysMatch", Map.of("goog:chromeOptions", Map.of("args", arguments))));
            session = "/session/"
                    + driver.post("/session", wish, JsonNode.class)
                            .at("/value/sessionId")
                            .asText();
        } catch (IOException | RuntimeException e) {
            process.destroy();
            throw e;
        }
    }

    void open(String url) throws IOException {
        driver.post(session + "/url", Map.of("url", url), JsonNode.class);
    }

    /** Runs a function's body, and waits for the promise if it returns one. */
    JsonNode script(String body, Object... arguments) throws IOException {
        return driver.post(session + "/execute/sync", Map.of("script", body, "args", arguments), JsonNode.class)
                .path("value");
    }

    @Override
    public void close() throws IOException {
        try {
            driver.delete(session);
        } finally {
            process.destroy();
        }
    }
}
