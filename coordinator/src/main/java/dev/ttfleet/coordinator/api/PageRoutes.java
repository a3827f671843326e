package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.web.LivePages;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;

/** The pages, and what they must know of their user to offer only what is allowed. */
final class PageRoutes {
    private PageRoutes() {}

    record Identity(String name, Role role) {}

    static void addTo(Routes routes) {
        LivePages.assets().forEach((path, asset) -> {
            Reply file = Reply.bytes(200, asset.contentType(), asset.text().getBytes(StandardCharsets.UTF_8));
            routes.open(
                    path,
                    response -> file.sendTo(response.putHeader("Content-Security-Policy", LivePages.POLICY)
                            .putHeader("Referrer-Policy", "no-referrer")));
        });
        routes.get(
                "/whoami",
                Role.VIEWER,
                request -> Future.succeededFuture(Reply.json(
                        200,
                        new Identity(request.caller().name(), request.caller().role()))));
    }
}
