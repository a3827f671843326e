package dev.ttfleet.coordinator.sweep.after;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.sweep.plan.Focus;
import dev.ttfleet.coordinator.sweep.plan.Version;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What the reports of all follow-ups start and end with. */
record Frame(JobStatus job, Focus focus, Version version, Trial trial, List<Board> boards) {

    ObjectNode json() {
        return Json.mapper()
                .createObjectNode()
                .put("job", job.id())
                .put("kind", "sweep")
                .put("action", Json.word(focus.action()))
                .put("parent", job.parent())
                .put("state", Json.word(job.state()))
                .put("outcome", job.outcome())
                .put("message", job.message())
                .put("simulated", Simulation.of(boards).simulated())
                .put("simulator", Simulation.of(boards).simulator())
                .put("point", focus.id())
                .put("arch", focus.arch())
                .putPOJO("boards", boards);
    }

    String markdown(Consumer<Markdown> body) {
        var page = new Markdown();
        page.heading(1, (focus.action() == Focus.Action.REPLAY ? "Replay of " : "Minimization of ") + focus.id());
        Simulation.of(boards).notice().ifPresent(page::notice);
        boolean concluded = job.state() == JobState.FINISHED || job.state() == JobState.FAILED;
        page.strong(concluded ? job.message() : "This report is partial: the job is " + Json.word(job.state()) + ".");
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
