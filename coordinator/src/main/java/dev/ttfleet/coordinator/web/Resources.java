package dev.ttfleet.coordinator.web;

import dev.ttfleet.common.text.Resource;
import java.util.List;
import java.util.stream.Collectors;

/** The pages' sources, which are served as they are written. */
final class Resources {
    /** In the order in which they apply. */
    private static final List<String> STYLES = List.of("theme.css", "layout.css", "pictures.css");

    private Resources() {}

    static String text(String name) {
        // A browser hashes an inline script after it has turned CRLF into LF.
        return Resource.text(Resources.class, name).replace("\r\n", "\n");
    }

    static String styles() {
        return STYLES.stream().map(Resources::text).collect(Collectors.joining("\n"));
    }
}
