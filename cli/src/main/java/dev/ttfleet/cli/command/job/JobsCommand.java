package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.terminal.Table;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "jobs",
        header = "List jobs, newest first.",
        footer = {"  ttfleet jobs", "  ttfleet jobs --limit 200 --json"})
public final class JobsCommand extends ClientCommand {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "How many (default: 20).")
    private int limit = 20;

    @Override
    protected int execute() throws IOException {
        if (limit < 1) {
            throw new BadInputException("--limit must be 1 or more, not " + limit);
        }
        List<JobReply> jobs = api().jobs(limit);
        if (jobs.isEmpty()) {
            return printTable(jobs, "There are no jobs yet. 'ttfleet submit JOB.yaml' starts one.", List.of());
        }
        return print(jobs.stream().map(JobReply::json).toList(), () -> table(jobs, Instant.now()));
    }

    private static Table table(List<JobReply> jobs, Instant now) {
        var table = new Table().row("ID", "NAME", "KIND", "USER", "STATE", "PROGRESS", "SUBMITTED", "RESULT");
        jobs.forEach(job -> table.row(
                job.id(),
                job.status().name(),
                job.status().kind(),
                job.status().user(),
                job.state(),
                job.count(),
                Formats.duration(Duration.between(job.status().submitted(), now)) + " ago",
                result(job)));
        return table;
    }

    private static String result(JobReply job) {
        if (job.state().equals("finished")) {
            return job.outcome();
        }
        String message = job.message().lines().findFirst().orElse("");
        return job.timeLeft()
                .map(left -> Formats.duration(left) + " left")
                .orElse(message.length() > 80 ? message.substring(0, 77) + "..." : message);
    }
}
