package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.terminal.Table;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.text.Formats;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        header = "Show a job's state and findings, or why it waits.",
        footer = {"  ttfleet status last", "  ttfleet status 12 --json"})
public final class StatusCommand extends ClientCommand {
    @Mixin
    private final JobArgument named = new JobArgument();

    @Override
    protected int execute() throws IOException {
        JobReply job = api().job(named.id);
        return print(job.json(), () -> describe(job));
    }

    private static String describe(JobReply job) {
        JobStatus status = job.status();
        var facts = new LinkedHashMap<String, String>();
        facts.put("Kind", status.kind());
        facts.put("Follows", Objects.toString(status.parent(), ""));
        facts.put("Submitted", status.submitted().truncatedTo(ChronoUnit.SECONDS) + " by " + status.user());
        facts.put("Priority", status.priority() == 0 ? "" : String.valueOf(status.priority()));
        facts.put("State", job.state());
        facts.put("Outcome", job.outcome());
        facts.put("Progress", job.count());
        facts.put(
                "Stage",
                job.ended() || job.progress().stage().equals(job.message())
                        ? ""
                        : job.progress().stage());
        facts.put("Running", job.ended() ? "" : String.valueOf(status.running()));
        facts.put(
                "Time",
                Formats.duration(job.age(Instant.now()))
                        + job.timeLeft()
                                .map(left -> ", about " + Formats.duration(left) + " left")
                                .orElse(""));
        var table = new Table();
        facts.forEach((name, value) -> {
            if (!value.isEmpty()) {
                table.row("  " + name, value);
            }
        });
        var lines = new ArrayList<>(List.of(job.title(), table.toString()));
        if (!job.message().isEmpty()) {
            lines.add(job.message());
        }
        job.progress().findings().forEach(finding -> lines.add("  - " + Text.line(finding)));
        return String.join("\n", lines);
    }
}
