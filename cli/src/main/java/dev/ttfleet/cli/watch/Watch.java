package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.UnreachableException;
import dev.ttfleet.common.thread.SteadyClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** Waits for one job. */
public final class Watch {
    private static final Duration POLL = Duration.ofMillis(250);

    /** Long enough for a restart. A coordinator that has answered once is waited for without limit. */
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(20);

    private final Api api;
    private final Display display;
    private final StopSignal stop;
    private boolean outage;

    public Watch(Api api, Display display, StopSignal stop) {
        this.api = api;
        this.display = display;
        this.stop = stop;
    }

    /** Looks a job up, and gives a coordinator that is starting some time. */
    public JobReply find(String id) throws IOException {
        Instant deadline = SteadyClock.SYSTEM.instant().plus(FIRST_CONTACT);
        while (true) {
            try {
                return api.job(id);
            } catch (IOException e) {
                if (SteadyClock.SYSTEM.instant().isAfter(deadline) || stop.requested()) {
                    throw e;
                }
                rideOut(e);
                stop.await(POLL);
            }
        }
    }

    /**
     * Follows a job until it has ended and its last report is on the disk, or until a stop is requested.
     *
     * @param reports the folder to keep its report files in
     * @return the job as last seen
     */
    public JobReply follow(JobReply first, Path reports) throws IOException {
        var keeper = new ReportKeeper(api, reports, display);
        Path report = keeper.mainFile(first);
        display.begin(first, report);
        JobReply job = first;
        try (display) {
            do {
                try {
                    JobReply now = api.job(first.id());
                    if (outage) {
                        outage = false;
                        display.notice("The coordinator is back.");
                    }
                    display.show(now);
                    keeper.keep(now);
                    job = now;
                    if (job.ended()) {
                        display.end(job, report);
                        break;
                    }
                } catch (IOException e) {
                    rideOut(e);
                }
            } while (!stop.await(POLL));
        }
        return job;
    }

    /** Throws the fault again unless a restart explains it. A proxy answers 502 to 504 for a coordinator that is down. */
    private void rideOut(IOException fault) throws IOException {
        boolean passing = fault instanceof UnreachableException
                || (fault instanceof RefusedException refused && refused.status() >= 502 && refused.status() <= 504);
        if (!passing) {
            throw fault;
        }
        if (!outage) {
            outage = true;
            display.notice("ttfleet: " + fault.getMessage() + "; trying again");
        }
    }
}
