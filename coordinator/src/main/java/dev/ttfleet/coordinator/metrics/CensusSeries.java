package dev.ttfleet.coordinator.metrics;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.metrics.BoardSeries;
import dev.ttfleet.common.metrics.Scrape;
import dev.ttfleet.coordinator.engine.Census;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Duration;
import java.util.List;

/** The series of boards, hosts and live jobs. Anybody can read them, so they hold no job's name and no user's. */
public final class CensusSeries {
    private CensusSeries() {}

    public static Scrape of(Census census) {
        var samples = new Scrape();
        boards(samples, census);
        hosts(samples, census.agents());
        queue(samples, census);
        census.jobs().forEach(job -> job(samples, job));
        return samples;
    }

    private static void boards(Scrape samples, Census census) {
        for (BoardView.State state : BoardView.State.values()) {
            samples.gauge(
                    "ttfleet_boards",
                    "Boards by state",
                    Labels.of("state", Json.word(state)),
                    census.boards().stream()
                            .filter(board -> board.state() == state)
                            .count());
        }
        for (BoardView board : census.boards()) {
            Labels labels = Labels.of("board", board.id(), "host", board.host(), "type", board.type());
            samples.gauge(
                    "ttfleet_board_state",
                    "1 for the state that the board is in",
                    labels.add("state", Json.word(board.state())),
                    1);
            BoardReading reading = census.readings().get(board.id());
            if (reading != null) {
                BoardSeries.write(samples, "ttfleet_board", labels, reading);
            }
        }
    }

    private static void hosts(Scrape samples, List<Census.Agent> agents) {
        for (Census.Agent agent : agents) {
            Labels labels = Labels.of("host", agent.host());
            samples.gauge(
                    "ttfleet_host_up", "Whether the host's agent is connected", labels, agent.connected() ? 1 : 0);
            if (agent.connected()) {
                samples.gauge(
                        "ttfleet_host_outbox_results",
                        "Results in the host's outbox at its last request",
                        labels,
                        agent.outbox());
            }
        }
    }

    private static void queue(Scrape samples, Census census) {
        for (JobState state : JobState.values()) {
            if (!state.ended()) {
                samples.gauge(
                        "ttfleet_jobs",
                        "Jobs that have not ended",
                        Labels.of("state", Json.word(state)),
                        census.jobs().stream()
                                .filter(job -> job.state() == state)
                                .count());
            }
        }
        samples.gauge(
                "ttfleet_queue_jobs",
                "Jobs that are not paused and have nothing running or building",
                Labels.EMPTY,
                census.jobs().stream()
                        .filter(job -> job.state() != JobState.PAUSED && job.running() == 0)
                        .count());
        samples.gauge(
                "ttfleet_queue_steps",
                "Points, probes or runs that unpaused jobs expect and have not begun",
                Labels.EMPTY,
                census.jobs().stream()
                        .filter(job -> job.state() != JobState.PAUSED)
                        .mapToLong(job -> Math.max(
                                0, job.progress().total() - job.progress().done() - job.running()))
                        .sum());
        samples.gauge(
                "ttfleet_queue_oldest_seconds",
                "Age of the oldest job that has not started",
                Labels.EMPTY,
                census.jobs().stream()
                        .filter(job -> job.state() == JobState.QUEUED)
                        .mapToDouble(job -> Scrape.seconds(Duration.between(job.submitted(), census.at())))
                        .max()
                        .orElse(0));
    }

    private static void job(Scrape samples, JobStatus job) {
        // Prometheus keeps the label "job" for itself.
        Labels labels = Labels.of("job_id", job.id(), "kind", job.kind());
        Progress progress = job.progress();
        samples.gauge(
                "ttfleet_job_steps_done", "Points, probes or runs that the job has done", labels, progress.done());
        samples.gauge(
                "ttfleet_job_steps_planned",
                "Points, probes or runs that the job expects in all",
                labels,
                progress.total());
        samples.gauge("ttfleet_job_running_attempts", "The job's units and builds that run now", labels, job.running());
        samples.gauge(
                "ttfleet_job_findings",
                "What the job has confirmed so far",
                labels,
                progress.findings().size());
        samples.gauge("ttfleet_job_remaining_seconds", "Estimate of the job's time left", labels, job.secondsLeft());
    }
}
