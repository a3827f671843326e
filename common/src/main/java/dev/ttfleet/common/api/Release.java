package dev.ttfleet.common.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Which ttfleet this is. */
public final class Release {
    private Release() {}

    /** As in "0.1.0". */
    public static String version() {
        var build = new Properties();
        try (InputStream in =
                Release.class.getResourceAsStream("/META-INF/maven/dev.ttfleet/ttfleet-common/pom.properties")) {
            if (in != null) {
                build.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return build.getProperty("version", "(not packaged)");
    }
}
