package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.store.PatchCache;
import dev.ttfleet.coordinator.store.PatchTable;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The cache of patches that mend builds. */
final class PatchRoutes {
    private final PatchCache patches;

    PatchRoutes(PatchCache patches) {
        this.patches = patches;
    }

    void addTo(Routes routes) {
        routes.get("/patches", Role.VIEWER, BlockingRoutes.brief(request -> Reply.json(200, patches.list())));
        routes.get("/patches/:id", Role.VIEWER, BlockingRoutes.brief(request -> one(request, patches::find)));
        routes.post("/patches", Role.USER, BlockingRoutes.brief(this::add));
        routes.delete("/patches/:id", Role.USER, BlockingRoutes.brief(request -> one(request, patches::drop)));
    }

    private static Reply one(Request request, Function<Long, Optional<PatchView>> action) {
        String id = request.path("id");
        return Reply.json(
                200,
                Optional.of(id)
                        .filter(it -> it.matches("\\d{1,18}"))
                        .flatMap(it -> action.apply(Long.parseLong(it)))
                        .orElseThrow(
                                () -> new HttpError(404, "there is no patch " + id + "; ttfleet patches lists them")));
    }

    private Reply add(Request request) {
        Value body = Yaml.read(request.body(), "patch").only("diff", "signature", "commit");
        String diff = body.required("diff").text();
        if (PatchTable.filesOf(diff).isEmpty()) {
            throw body.required("diff")
                    .refuse("changes no file; make it with git diff, in the repository that holds the pin");
        }
        return Reply.json(
                201,
                patches.addByHand(
                        request.caller().name(),
                        Instant.now(),
                        hex(body, "signature", "{12}", "the 12 digits that a report gives for an error"),
                        hex(body, "commit", "{7,40}", "at least 7 digits of the dependency's commit"),
                        diff.endsWith("\n") ? diff : diff + "\n"));
    }

    private static @Nullable String hex(Value body, String key, String length, String what) {
        return body.optional(key)
                .map(value -> {
                    if (!value.text().matches("\\p{XDigit}" + length)) {
                        throw value.refuse("must be " + what);
                    }
                    return value.text().toLowerCase(Locale.ROOT);
                })
                .orElse(null);
    }
}
