package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.disk.AtomicFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Keeps a job's report files in a folder. Each is replaced in one step, so a reader never sees half of one. */
final class ReportKeeper {
    private static final Duration LEAST_GAP = Duration.ofMillis(700);

    private final Api api;
    private final Path folder;
    private final Display display;
    private String kept = "";
    private long dueNanos = System.nanoTime();
    private boolean warned;

    ReportKeeper(Api api, Path folder, Display display) {
        this.api = api;
        this.folder = folder;
        this.display = display;
    }

    /** The one for people to read. */
    Path mainFile(JobReply job) throws IOException {
        return file(job.status().reportFiles().getOrDefault("md", "report.md"));
    }

    void keep(JobReply job) throws IOException {
        String version = job.state() + job.status().revision();
        long began = System.nanoTime();
        if (!job.ended() && (version.equals(kept) || began - dueNanos < 0)) {
            return;
        }
        boolean written = true;
        for (Map.Entry<String, String> each : job.status().reportFiles().entrySet()) {
            written &= write(file(each.getValue()), api.wholeReport(job.id(), each.getKey()), job);
        }
        kept = written ? version : "";
        // A huge report takes long to render, and must not have the coordinator to itself.
        long now = System.nanoTime();
        dueNanos = now + Math.max(LEAST_GAP.toNanos(), now - began);
    }

    /** A full disk at midnight is no reason to stop watching, but a last report that is missing is a failure. */
    private boolean write(Path file, byte[] content, JobReply job) throws IOException {
        try {
            AtomicFile.write(file, content);
            warned = false;
            return true;
        } catch (IOException e) {
            String problem = "cannot write the report: " + UserFiles.describe(e);
            if (job.ended()) {
                throw new IOException(problem + "; 'ttfleet report " + job.id() + "' prints it", e);
            }
            if (!warned) {
                warned = true;
                display.notice("ttfleet: " + problem + "; trying again");
            }
            return false;
        }
    }

    private Path file(String name) throws IOException {
        if (name.isEmpty() || name.startsWith(".") || name.contains("/")) {
            throw new IOException("the coordinator calls a report '" + name + "', which is not a plain file name");
        }
        return folder.resolve(name);
    }
}
