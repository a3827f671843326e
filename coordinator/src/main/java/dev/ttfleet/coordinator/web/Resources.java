package dev.ttfleet.coordinator.web;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The pages' sources, which are served as they are written. */
final class Resources {
    /** In the order in which they apply. */
    private static final List<String> STYLES = List.of("theme.css", "layout.css", "pictures.css");

    private Resources() {}

    static String text(String name) {
        try (InputStream in = Objects.requireNonNull(Resources.class.getResourceAsStream(name), name)) {
            // A browser hashes an inline script after it has turned CRLF into LF.
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String styles() {
        return STYLES.stream().map(Resources::text).collect(Collectors.joining("\n"));
    }
}
