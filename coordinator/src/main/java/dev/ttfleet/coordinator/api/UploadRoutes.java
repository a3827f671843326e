package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.source.Uploads;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Local work, on its way from a client into the mirrors. */
final class UploadRoutes {
    private static final int MAX_OFFER = 8 << 20;

    private final Uploads uploads;

    UploadRoutes(Uploads uploads) {
        this.uploads = uploads;
    }

    void addTo(Routes routes) {
        routes.post("/uploads/offer", Role.USER, MAX_OFFER, BlockingRoutes.ownThread(this::offer));
        routes.upload("/uploads", Role.USER, this::receive);
    }

    private Reply offer(Request request) throws IOException {
        List<String> objects =
                new String(request.body(), StandardCharsets.UTF_8).lines().toList();
        return Reply.json(200, uploads.lack(request.required("repo"), objects));
    }

    private Future<Reply> receive(Request request) {
        request.onlyQueries("repo", "commits", "shallow", "parent", "path");
        String repo = request.required("repo");
        List<String> commits = List.of(request.required("commits").split(",", -1));
        List<String> shallow =
                request.query("shallow").map(it -> List.of(it.split(",", -1))).orElse(List.of());
        return BlockingRoutes.withFile(request, uploads::newPackFile, Upload.MAX_PACK_BYTES, pack -> {
            uploads.receive(repo, commits, shallow, pack);
            if (request.query("parent").isPresent()) {
                uploads.place(repo, request.required("parent"), request.required("path"));
            }
            return Reply.json(200, Map.of("commits", commits));
        });
    }

    /** Reads the {@code sent} parameter of a new job. */
    static Upload.Sent sent(String json) {
        Value sent =
                Yaml.read(json.getBytes(StandardCharsets.UTF_8), "sent").only("replaces", "repo", "commit", "refs");
        var refs = new TreeMap<String, String>();
        sent.section("refs").entries().forEach((ref, commit) -> refs.put(ref, commit.text()));
        return new Upload.Sent(
                sent.required("replaces").text(),
                sent.required("repo").text(),
                sent.required("commit").text(),
                refs);
    }
}
