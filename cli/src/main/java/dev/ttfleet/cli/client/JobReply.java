package dev.ttfleet.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * A job at one moment.
 *
 * @param json the status as the coordinator sent it, for {@code --json}
 */
public record JobReply(JobStatus status, JsonNode json) {
    public static JobReply of(JsonNode json) throws IOException {
        return new JobReply(Api.read(json, JobStatus.class), json);
    }

    public String id() {
        return status.id();
    }

    /** As in "Job 12 (untilize-wide)". */
    public String title() {
        return "Job " + id() + (status.name().isEmpty() ? "" : " (" + Text.line(status.name()) + ")");
    }

    /** The state's name, taken from the JSON because a newer coordinator may have states that this client lacks. */
    public String state() {
        return json.path("state").asText();
    }

    public String message() {
        return status.message();
    }

    /** Empty until there is one. */
    public String outcome() {
        return Objects.toString(status.outcome(), "");
    }

    /** Whether it is a sweep itself, and not a replay or a minimization of one point. */
    public boolean isSweep() {
        return status.kind().equals("sweep") && status.action() == null;
    }

    public boolean ended() {
        return status.exitCode() != null;
    }

    /** What a command that has stopped waiting for the job exits with. */
    public int exitCode() {
        return Objects.requireNonNullElse(status.exitCode(), ExitCode.INTERRUPTED);
    }

    /** From its submission to its end, or to now. */
    public Duration age(Instant now) {
        return Duration.between(status.submitted(), Objects.requireNonNullElse(status.ended(), now));
    }

    public Optional<Duration> timeLeft() {
        return Optional.ofNullable(status.secondsLeft()).filter(it -> !ended()).map(Duration::ofSeconds);
    }

    public Progress progress() {
        return status.progress();
    }

    /** As in "37/100 points". */
    public String count() {
        return (progress().done() + "/" + progress().total() + " " + progress().noun()).strip();
    }
}
