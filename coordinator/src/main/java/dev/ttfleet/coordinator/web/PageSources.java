package dev.ttfleet.coordinator.web;

import dev.ttfleet.common.text.Resource;
import java.util.List;
import java.util.stream.Collectors;

/** The pages' sources, which are served as they are written. */
public final class PageSources {
    /** In the order in which they apply. */
    private static final List<String> STYLES = List.of("theme.css", "layout.css", "pictures.css");

    private PageSources() {}

    public static String text(String name) {
        // A browser hashes an inline script after it has turned CRLF into LF.
        return Resource.text(PageSources.class, name).replace("\r\n", "\n");
    }

    public static String styles() {
        return STYLES.stream().map(PageSources::text).collect(Collectors.joining("\n"));
    }
}
