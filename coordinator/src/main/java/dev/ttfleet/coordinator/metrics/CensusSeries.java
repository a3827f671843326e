package dev.ttfleet.coordinator.metrics;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.metrics.BoardSeries;
import dev.ttfleet.common.metrics.Sheet;
import dev.ttfleet.coordinator.engine.Census;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;

/** The series of boards, hosts and live jobs. Anybody can read them, so they hold no job's name and no user's. */
public final class CensusSeries {
    private CensusSeries() {}

    public static String of(Census census) {
        var sheet = new Sheet();
        boards(sheet, census);
        hosts(sheet, census.agents());
        queue(sheet, census);
        census.jobs().forEach(job -> job(sheet, job));
        return sheet.text();
    }

    private static void boards(Sheet sheet, Census census) {
        for (BoardView.State state : BoardView.State.values()) {
            sheet.gauge(
                    "ttfleet_boards",
                    "Boards by state",
                    Tags.of("state", Json.word(state)),
                    census.boards().stream()
                            .filter(board -> board.state() == state)
                            .count());
        }
        for (BoardView board : census.boards()) {
            Tags labels = Tags.of("board", board.id(), "host", board.host(), "type", board.type());
            sheet.gauge(
                    "ttfleet_board_state",
                    "1 for the state that the board is in",
                    labels.and("state", Json.word(board.state())),
                    1);
            BoardReading reading = census.readings().get(board.id());
            if (reading != null) {
                BoardSeries.write(sheet, "ttfleet_board", labels, reading);
            }
        }
    }

    private static void hosts(Sheet sheet, List<Census.Agent> agents) {
        for (Census.Agent agent : agents) {
            Tags labels = Tags.of("host", agent.host());
            sheet.gauge("ttfleet_host_up", "Whether the host's agent is connected", labels, agent.connected() ? 1 : 0);
            if (agent.connected()) {
                sheet.gauge(
                        "ttfleet_host_outbox_results",
                        "Results in the host's outbox at its last request",
                        labels,
                        agent.outbox());
            }
        }
    }

    private static void queue(Sheet sheet, Census census) {
        for (JobState state : JobState.values()) {
            if (!state.ended()) {
                sheet.gauge(
                        "ttfleet_jobs",
                        "Jobs that have not ended",
                        Tags.of("state", Json.word(state)),
                        census.jobs().stream()
                                .filter(job -> job.state() == state)
                                .count());
            }
        }
        sheet.gauge(
                "ttfleet_queue_jobs",
                "Jobs that are not paused and have nothing running or building",
                Tags.empty(),
                census.jobs().stream()
                        .filter(job -> job.state() != JobState.PAUSED && job.running() == 0)
                        .count());
        sheet.gauge(
                "ttfleet_queue_steps",
                "Points, probes or runs that unpaused jobs expect and have not begun",
                Tags.empty(),
                census.jobs().stream()
                        .filter(job -> job.state() != JobState.PAUSED)
                        .mapToLong(job -> Math.max(
                                0, job.progress().total() - job.progress().done() - job.running()))
                        .sum());
        sheet.gauge(
                "ttfleet_queue_oldest_seconds",
                "Age of the oldest job that has not started",
                Tags.empty(),
                census.jobs().stream()
                        .filter(job -> job.state() == JobState.QUEUED)
                        .mapToDouble(job -> Sheet.seconds(Duration.between(job.submitted(), census.at())))
                        .max()
                        .orElse(0));
    }

    private static void job(Sheet sheet, JobStatus job) {
        // Prometheus keeps the label "job" for itself.
        Tags labels = Tags.of("job_id", job.id(), "kind", job.kind());
        Progress progress = job.progress();
        sheet.gauge("ttfleet_job_steps_done", "Points, probes or runs that the job has done", labels, progress.done());
        sheet.gauge(
                "ttfleet_job_steps_planned",
                "Points, probes or runs that the job expects in all",
                labels,
                progress.total());
        sheet.gauge("ttfleet_job_running_attempts", "The job's units and builds that run now", labels, job.running());
        sheet.gauge(
                "ttfleet_job_findings",
                "What the job has confirmed so far",
                labels,
                progress.findings().size());
        sheet.gauge("ttfleet_job_remaining_seconds", "Estimate of the job's time left", labels, job.secondsLeft());
    }
}
