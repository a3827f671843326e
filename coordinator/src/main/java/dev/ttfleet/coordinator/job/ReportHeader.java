package dev.ttfleet.coordinator.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import org.jspecify.annotations.Nullable;

/** What every report begins with. {@code job} and {@code id} are the same. */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record ReportHeader(
        String job,
        String id,
        String kind,
        String name,
        JobState state,
        @Nullable String outcome,
        String message,
        boolean simulated,
        @Nullable String simulator) {
    public static ReportHeader of(JobStatus job, Simulation simulation) {
        return new ReportHeader(
                job.id(),
                job.id(),
                job.kind(),
                job.name(),
                job.state(),
                job.outcome(),
                job.message(),
                simulation.simulated(),
                simulation.simulator());
    }

    /** A Markdown page with its title, where its results come from, and the answer. {@code sofar} stands in for that until the job has one. */
    public static Markdown markdown(String title, JobStatus job, Simulation simulation, String sofar) {
        var page = new Markdown();
        page.heading(1, title);
        simulation.notice().ifPresent(page::notice);
        boolean concluded = job.state() == JobState.FINISHED || job.state() == JobState.FAILED;
        page.strong(
                concluded
                        ? sentence(job.message())
                        : "This report is partial: the job is " + Json.word(job.state()) + ", with " + sofar
                                + " so far.");
        return page;
    }

    private static String sentence(String message) {
        return message.isEmpty() || !Character.isLowerCase(message.charAt(0)) || message.endsWith(".")
                ? message
                : Character.toUpperCase(message.charAt(0)) + message.substring(1) + ".";
    }
}
