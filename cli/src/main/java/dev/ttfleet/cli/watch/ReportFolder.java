package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.shell.Environment;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Where a job's reports go when the user names no folder. */
public final class ReportFolder {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private ReportFolder() {}

    /** The time is in its name because every coordinator has a job 1. */
    public static Path of(JobReply job, Environment environment) {
        String name = (job.id() + "-" + job.status().name()).replaceAll("[^A-Za-z0-9_]+", "-");
        return environment
                .stateFolder()
                .resolve("reports")
                .resolve(STAMP.format(job.status().submitted()) + "-" + name.substring(0, Math.min(name.length(), 60)));
    }
}
