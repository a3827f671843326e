package dev.ttfleet.coordinator.sweep.followup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the reports of all follow-ups start and end with. */
record FollowUpHeader(JobStatus job, Focus focus, SourceVersion version, Trial trial, List<Board> boards) {

    record Fields(
            @JsonUnwrapped ReportHeader header,
            Focus.Action action,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String parent,

            String point,
            String arch,
            List<Board> boards) {}

    Fields json() {
        return new Fields(
                ReportHeader.of(job, Simulation.of(boards)),
                focus.action(),
                job.parent(),
                focus.id(),
                focus.arch(),
                boards);
    }

    String markdown(Consumer<Markdown> body) {
        Markdown page = ReportHeader.markdown(
                (focus.action() == Focus.Action.REPLAY ? "Replay of " : "Minimization of ") + focus.id(),
                job,
                Simulation.of(boards),
                job.progress().done() + " of " + job.progress().total() + " "
                        + job.progress().noun());
        body.accept(page);
        page.heading(2, "Set-up");
        page.table(
                List.of("Setting", "Value"),
                List.of(
                        List.of("Job", job.id() + ", from sweep " + job.parent()),
                        List.of("Source", version.origin()),
                        List.of("Test", trial.command()),
                        List.of("Dispatch", Json.word(trial.dispatch())),
                        List.of(
                                "Boards",
                                boards.stream()
                                        .map(it -> it.id() + " (" + it.type() + ", firmware "
                                                + Objects.requireNonNullElse(it.firmware(), "unknown") + ")")
                                        .collect(Collectors.joining(", ")))));
        return page.toString();
    }
}
