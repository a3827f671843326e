package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.terminal.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Progress for a pipe or a CI log: every finding and change of state at once, and otherwise few lines. */
final class LineDisplay extends Display {
    private static final Duration LEAST_GAP = Duration.ofSeconds(2);
    private static final Duration USUAL_GAP = Duration.ofMinutes(1);

    private final InstantSource clock;
    private @Nullable JobReply shown;
    private Instant shownAt = Instant.EPOCH;

    LineDisplay(Terminal terminal, InstantSource clock) {
        super(terminal);
        this.clock = clock;
    }

    @Override
    void show(JobReply job) {
        Instant now = clock.instant();
        String stamp = now.truncatedTo(ChronoUnit.SECONDS) + " ";
        newPlan(job).forEach(terminal::say);
        if (!job.ended() && worthALine(job, Duration.between(shownAt, now))) {
            shown = job;
            shownAt = now;
            terminal.say(stamp + standing(job));
        }
        newFindings(job).forEach(finding -> terminal.say(stamp + finding));
    }

    private boolean worthALine(JobReply job, Duration gap) {
        if (shown == null || !shown.state().equals(job.state())) {
            return true;
        }
        boolean milestone = (int) (fraction(job) * 10) != (int) (fraction(shown) * 10)
                || !job.message().equals(shown.message())
                || !job.progress().stage().equals(shown.progress().stage());
        return (milestone || !job.count().equals(shown.count()))
                && gap.compareTo(milestone ? LEAST_GAP : USUAL_GAP) >= 0;
    }
}
