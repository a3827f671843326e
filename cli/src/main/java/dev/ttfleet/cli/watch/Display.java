package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.terminal.Terminal;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.thread.SteadyClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How a watched job is shown. By itself it says only where the report is, and how the job ended. */
public class Display implements AutoCloseable {
    final Terminal terminal;
    private final Set<String> announced = new HashSet<>();
    private boolean planShown;

    Display(Terminal terminal) {
        this.terminal = terminal;
    }

    public static Display quiet(Terminal terminal) {
        return new Display(terminal);
    }

    /** A bar on a screen, and plain lines in a pipe. */
    public static Display progress(Terminal terminal) {
        return terminal.interactive() ? new BarDisplay(terminal) : new LineDisplay(terminal, SteadyClock.SYSTEM);
    }

    /** The job's last status, as one JSON document. */
    public static Display json(Terminal terminal) {
        return new JsonDisplay(terminal, false);
    }

    /** Each new status, as one line of JSON. */
    public static Display jsonLines(Terminal terminal) {
        return new JsonDisplay(terminal, true);
    }

    void begin(JobReply job, Path report) {
        if (!job.ended()) {
            terminal.note("The report is kept up to date in " + report);
        }
    }

    void show(JobReply job) throws IOException {}

    void notice(String text) {
        terminal.note(text);
    }

    void end(JobReply job, Path report) {
        close();
        String outcome = job.outcome();
        terminal.say(job.title() + " " + job.state() + " after " + Formats.duration(job.age(Instant.now()))
                + (outcome.isEmpty() || outcome.equals(job.state()) ? "" : ": " + outcome));
        if (!job.message().isEmpty()) {
            terminal.say(job.message());
        }
        job.progress().findings().forEach(finding -> terminal.say("  - " + Text.line(finding)));
        terminal.say("Report: " + report);
    }

    /** Leaves the screen ready for other output. */
    @Override
    public void close() {}

    /** The job's plan, the first time that it has one. */
    final List<String> newPlan(JobReply job) {
        List<String> plan = planShown ? List.of() : job.progress().plan();
        planShown |= !plan.isEmpty();
        return plan.stream().map(Text::line).toList();
    }

    /** The findings that have not been returned before. Those of an ended job are left to {@link #end}. */
    final List<String> newFindings(JobReply job) {
        // A bisect finds its one answer at its end, and lists only warnings before.
        String label = job.status().kind().equals("bisect") ? "Warning: " : "Found: ";
        return job.ended()
                ? List.of()
                : job.progress().findings().stream()
                        .filter(announced::add)
                        .map(finding -> label + Text.line(finding))
                        .toList();
    }

    /** As in "37/100 points, 1m20s left: math, 2 of 5 actors". */
    static String standing(JobReply job) {
        String doing = job.message().isEmpty() ? job.progress().stage() : job.message();
        return Text.line(job.count()
                + (job.state().equals("running") ? "" : ", " + job.state())
                + job.timeLeft()
                        .map(left -> ", " + Formats.duration(left) + " left")
                        .orElse("")
                + (doing.isEmpty() ? "" : ": " + doing));
    }

    static double fraction(JobReply job) {
        Progress progress = job.progress();
        return progress.total() <= 0 ? 0 : Math.min(1, (double) progress.done() / progress.total());
    }
}
