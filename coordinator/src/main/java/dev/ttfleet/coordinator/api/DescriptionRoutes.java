package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.text.Resource;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Routes;
import java.util.List;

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
                    "/" + file,
                    Reply.bytes(
                            200,
                            file.endsWith(".json") ? Reply.JSON : "application/yaml",
                            Resource.bytes(DescriptionRoutes.class, file)));
        }
    }
}
