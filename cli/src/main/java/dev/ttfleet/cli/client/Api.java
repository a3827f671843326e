package dev.ttfleet.cli.client;

import static dev.ttfleet.common.http.Server.encode;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.Artefact;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.api.TokenRequest;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /api/v1}. A job's id may be "last". A reply that {@code --json} prints is returned as raw JSON. */
public final class Api {
    private static final String ROOT = "/api/v1";
    private static final int ATTEMPTS_A_PAGE = 1000;

    private final Server server;

    public Api(Server server) {
        this.server = server;
    }

    public Server server() {
        return server;
    }

    /** Reads a reply as a record of {@code common.api}. An enum constant that only a newer coordinator knows is read as null. */
    public static <T> T read(JsonNode reply, Class<T> type) throws IOException {
        return Json.mapper()
                .readerFor(type)
                .with(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .readValue(reply);
    }

    public JobReply submit(SavedJobFile file) throws IOException {
        return JobReply.of(send(file, ""));
    }

    public DryRun dryRun(SavedJobFile file) throws IOException {
        return read(send(file, "&dry_run=true"), DryRun.class);
    }

    /** With no limit on the wait: the coordinator's first clone of a large repository takes many minutes. */
    private JsonNode send(SavedJobFile file, String more) throws IOException {
        String query = "?file=" + encode(file.name()) + "&base="
                + encode(file.folder().toString()) + more + (file.wantsTtsim() ? "&ttsim=true" : "")
                + file.sent().map(it -> "&sent=" + encode(Json.text(it))).orElse("");
        return server.withPatience(Duration.ZERO)
                .post(ROOT + "/jobs" + query, file.content(), "application/yaml", JsonNode.class);
    }

    public List<JobReply> jobs(int limit) throws IOException {
        var jobs = new ArrayList<JobReply>();
        for (JsonNode job : get("/jobs?limit=" + limit)) {
            jobs.add(JobReply.of(job));
        }
        return jobs;
    }

    public JobReply job(String id) throws IOException {
        return JobReply.of(server.withPatience(Duration.ofSeconds(20)).get(ROOT + jobPath(id), JsonNode.class));
    }

    /** Asks to "cancel", "pause" or "resume" a job. */
    public JobReply steer(String id, String action) throws IOException {
        return JobReply.of(server.post(ROOT + jobPath(id) + "/" + action, JsonNode.class));
    }

    /** Starts a job that goes on from another. */
    public JobReply followUp(String id, String action, JsonNode options) throws IOException {
        return JobReply.of(server.withPatience(Duration.ZERO)
                .post(ROOT + jobPath(id) + "/follow-ups/" + action, options, JsonNode.class));
    }

    /** Files made from what a job has learnt: each one's text by its name. */
    public JsonNode export(String id, JsonNode options) throws IOException {
        return server.withPatience(Duration.ZERO)
                .post(ROOT + jobPath(id) + "/export", options, JsonNode.class)
                .path("files");
    }

    public InputStream report(String id, String format) throws IOException {
        return server.stream(reportPath(id, format));
    }

    public byte[] wholeReport(String id, String format) throws IOException {
        return server.bytes(reportPath(id, format));
    }

    /** Every attempt of a job, in order. */
    public List<AttemptView> attempts(String id) throws IOException {
        var all = new ArrayList<AttemptView>();
        JsonNode page;
        do {
            long after = all.isEmpty() ? 0 : all.get(all.size() - 1).number();
            page = get(jobPath(id) + "/attempts?after=" + after + "&limit=" + ATTEMPTS_A_PAGE);
        } while (Collections.addAll(all, read(page, AttemptView[].class)));
        return all;
    }

    public InputStream logs(String id, @Nullable Long attempt, @Nullable String unit, boolean timestamps)
            throws IOException {
        return server.stream(ROOT + jobPath(id) + "/logs?timestamps=" + timestamps
                + (attempt == null ? "" : "&attempt=" + attempt)
                + (unit == null ? "" : "&unit=" + encode(unit)));
    }

    /** An attempt's log as it is stored, from a byte on. */
    public InputStream logFrom(String id, long attempt, long offset) throws IOException {
        return server.stream(ROOT + jobPath(id) + "/attempts/" + attempt + "/log?offset=" + offset);
    }

    public List<Artefact> artefacts(String id) throws IOException {
        return server.list(ROOT + jobPath(id) + "/artefacts", Artefact[].class);
    }

    public InputStream artefact(String id, Artefact file) throws IOException {
        return server.stream(
                ROOT + jobPath(id) + "/attempts/" + file.attempt() + "/artefact?path=" + encode(file.path()));
    }

    public List<BoardView> boards() throws IOException {
        return List.of(read(boardsJson(), BoardView[].class));
    }

    public JsonNode boardsJson() throws IOException {
        return get("/boards");
    }

    /** Asks to "drain", "undrain", "reset" or "release" a board. */
    public JsonNode steerBoard(String board, String action) throws IOException {
        return server.post(ROOT + "/boards/" + encode(board) + "/" + action, JsonNode.class);
    }

    /** Reserves a board for a time such as "2h", from now. */
    public JsonNode reserve(String board, String length) throws IOException {
        return server.post(ROOT + "/boards/" + encode(board) + "/reserve", Map.of("duration", length), JsonNode.class);
    }

    public InputStream boardLogs(String board, boolean timestamps) throws IOException {
        return server.stream(ROOT + "/boards/" + encode(board) + "/logs?timestamps=" + timestamps);
    }

    public JsonNode tokens() throws IOException {
        return get("/tokens");
    }

    public JsonNode createToken(TokenRequest request) throws IOException {
        return server.post(ROOT + "/tokens", request, JsonNode.class);
    }

    public void revokeToken(String name) throws IOException {
        server.delete(ROOT + "/tokens/" + encode(name));
    }

    public JsonNode patches() throws IOException {
        return get("/patches");
    }

    public JsonNode patch(long id) throws IOException {
        return get("/patches/" + id);
    }

    public JsonNode addPatch(JsonNode patch) throws IOException {
        return server.post(ROOT + "/patches", patch, JsonNode.class);
    }

    public void dropPatch(long id) throws IOException {
        server.delete(ROOT + "/patches/" + id);
    }

    private JsonNode get(String path) throws IOException {
        return server.get(ROOT + path, JsonNode.class);
    }

    private static String jobPath(String id) {
        if (id.isBlank()) {
            throw new BadInputException("the job's id is empty; give an id from 'ttfleet jobs', or last");
        }
        return "/jobs/" + encode(id);
    }

    private static String reportPath(String id, String format) {
        return ROOT + jobPath(id) + "/report?format=" + encode(format);
    }
}
