package dev.ttfleet.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.api.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A job at one moment: a view of a {@link dev.ttfleet.common.api.JobStatus}. An absent text is empty. */
public record Job(JsonNode json) {
    public String id() {
        return text("id");
    }

    public String text(String field) {
        return json.path(field).asText("");
    }

    /** As in "Job 12 (untilize-wide)". */
    public String title() {
        return "Job " + id() + (text("name").isEmpty() ? "" : " (" + Text.line(text("name")) + ")");
    }

    public String state() {
        return text("state");
    }

    public String message() {
        return text("message");
    }

    /** Whether it is a sweep itself, and not a replay or a minimization of one point. */
    public boolean isSweep() {
        return "perturb_report.md".equals(reportFiles().get("md"));
    }

    public boolean ended() {
        return json.hasNonNull("exit_code");
    }

    public int exitCode() {
        return json.path("exit_code").asInt(ExitCode.NOT_DONE);
    }

    public Instant submitted() {
        return Instant.parse(text("submitted"));
    }

    /** From its submission to its end, or to now. */
    public Duration age(Instant now) {
        return Duration.between(submitted(), json.hasNonNull("ended") ? Instant.parse(text("ended")) : now);
    }

    public Optional<Duration> timeLeft() {
        return json.hasNonNull("seconds_left") && !ended()
                ? Optional.of(Duration.ofSeconds(json.path("seconds_left").asLong()))
                : Optional.empty();
    }

    public Progress progress() {
        JsonNode progress = json.path("progress");
        return new Progress(
                progress.path("done").asLong(),
                progress.path("total").asLong(),
                progress.path("noun").asText(""),
                progress.path("stage").asText(""),
                progress.path("findings").valueStream().map(JsonNode::asText).toList(),
                progress.path("plan").valueStream().map(JsonNode::asText).toList());
    }

    /** As in "37/100 points". */
    public String count() {
        Progress progress = progress();
        return (progress.done() + "/" + progress.total() + " " + progress.noun()).strip();
    }

    /** The file name for each format of its report. */
    public Map<String, String> reportFiles() {
        var files = new TreeMap<String, String>();
        json.path("report_files").forEachEntry((format, name) -> files.put(format, name.asText()));
        return files;
    }
}
