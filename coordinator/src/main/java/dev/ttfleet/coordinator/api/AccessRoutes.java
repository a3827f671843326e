package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.access.Tokens;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.link.Hub;
import java.io.IOException;

/** Who gets in: tokens, and agents' enrolment. */
final class AccessRoutes {
    private final Tokens tokens;
    private final Hub hub;
    private final Versions versions;

    AccessRoutes(Tokens tokens, Hub hub, Versions versions) {
        this.versions = versions;
        this.tokens = tokens;
        this.hub = hub;
    }

    void addTo(Routes routes) {
        routes.get("/tokens", Role.ADMIN, BlockingRoutes.brief(request -> Reply.json(200, tokens.list())));
        routes.post("/tokens", Role.ADMIN, BlockingRoutes.brief(this::create));
        routes.delete(
                "/tokens/:name",
                Role.ADMIN,
                BlockingRoutes.brief(request -> Reply.json(200, tokens.revoke(request.path("name")))));
        routes.post("/agent/enrol", Role.AGENT, BlockingRoutes.brief(this::enrol));
        routes.webSocket("/agent/bridge", Role.AGENT, socket -> hub.bridge(socket));
    }

    private Reply create(Request request) {
        Value body = Yaml.read(request.body(), "token").only("name", "role", "expires_in");
        try {
            return Reply.json(
                    201,
                    tokens.create(
                            body.required("name").text(),
                            body.required("role").choice(Role.class),
                            body.optional("expires_in").map(Value::duration).orElse(null)));
        } catch (IllegalArgumentException e) {
            throw new HttpError(400, String.valueOf(e.getMessage()));
        }
    }

    private Reply enrol(Request request) throws IOException {
        try {
            JsonNode enrolment = Json.mapper().readTree(request.body());
            versions.check(enrolment);
            return Reply.json(200, hub.enrol(request.caller(), Json.mapper().treeToValue(enrolment, Enrolment.class)));
        } catch (JsonProcessingException e) {
            throw new HttpError(400, "the body is not an enrolment: " + e.getOriginalMessage());
        } catch (IllegalArgumentException e) {
            throw new HttpError(400, String.valueOf(e.getMessage()));
        }
    }
}
