package dev.ttfleet.coordinator.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The OpenAPI description, and the schemas that it refers to. Editors fetch them, and have no token. */
final class DescriptionRoutes {
    private static final List<String> FILES = List.of(
            "openapi.yaml",
            JobSchema.PATH,
            "schemas/fleet.yaml",
            "schemas/sweep.yaml",
            "schemas/bisect.yaml",
            "schemas/matrix.yaml");

    private DescriptionRoutes() {}

    static void addTo(Routes routes) {
        for (String file : FILES) {
            routes.open(
                    "/" + file, Reply.bytes(200, file.endsWith(".json") ? Reply.JSON : "application/yaml", read(file)));
        }
    }

    static byte[] read(String file) {
        try (InputStream in = Objects.requireNonNull(DescriptionRoutes.class.getResourceAsStream(file), file)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
