package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.HttpError;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.source.UploadPack;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.GZIPInputStream;

/** The mirrors, for agents to fetch from. Nothing can be pushed. */
final class GitRoutes {
    private static final int MAX_REQUEST = 16 << 20;

    /** Packing a large repository takes a core and a gigabyte. */
    private static final int MOST_PACKS = 16;

    /** A frozen agent must soon give its turn up. */
    private static final Duration PACK_PATIENCE = Duration.ofSeconds(30);

    private final GitSources sources;

    GitRoutes(GitSources sources) {
        this.sources = sources;
    }

    void addTo(Routes routes) {
        routes.get("/agent/git/:mirror/info/refs", Role.AGENT, BlockingRoutes.ownThread(this::advertise));
        routes.post(
                "/agent/git/:mirror/git-upload-pack",
                Role.AGENT,
                MAX_REQUEST,
                BlockingRoutes.pooled("git-pack", MOST_PACKS, this::serve));
        routes.get(
                "/agent/submodules/:mirror/:commit",
                Role.AGENT,
                BlockingRoutes.ownThread(request ->
                        Reply.json(200, sources.submodules(request.path("mirror"), request.path("commit")))));
        routes.get("/agent/lfs/:mirror/:commit/:oid", Role.AGENT, BlockingRoutes.ownThread(this::lfsObject));
    }

    private Reply lfsObject(Request request) {
        Path file = sources.lfsObject(request.path("mirror"), request.path("commit"), request.path("oid"));
        return Reply.file(file);
    }

    private Reply advertise(Request request) {
        if (!request.query("service").orElse("").equals("git-upload-pack")) {
            throw new HttpError(403, "a mirror can only be fetched from, with git's smart protocol");
        }
        UploadPack mirror = mirror(request);
        return Reply.stream(
                "application/x-git-upload-pack-advertisement",
                out -> mirror.advertise(request.header("Git-Protocol"), out));
    }

    private Reply serve(Request request) {
        UploadPack mirror = mirror(request);
        byte[] sent = request.body();
        byte[] wants = request.header("Content-Encoding").contains("gzip") ? gunzip(sent) : sent;
        return Reply.stream(
                "application/x-git-upload-pack-result",
                PACK_PATIENCE,
                out -> mirror.serve(request.header("Git-Protocol"), wants, out));
    }

    private UploadPack mirror(Request request) {
        String name = request.path("mirror");
        return sources.uploadPack(name).orElseThrow(() -> new HttpError(404, "there is no mirror called " + name));
    }

    private static byte[] gunzip(byte[] packed) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            byte[] plain = in.readNBytes(MAX_REQUEST + 1);
            if (plain.length > MAX_REQUEST) {
                throw Request.tooLarge(MAX_REQUEST);
            }
            return plain;
        } catch (IOException e) {
            throw new HttpError(400, "the body is not valid gzip: " + e.getMessage());
        }
    }
}
