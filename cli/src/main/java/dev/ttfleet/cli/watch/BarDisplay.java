package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.terminal.Terminal;
import java.util.Locale;
import java.util.stream.Stream;

/** One line that is drawn again and again, with findings and notices scrolling up above it. */
final class BarDisplay extends Display {
    private static final int CELLS = 20;
    private static final String ERASE = "\r\033[K";

    /** With wrapping off, a long line is cut at whatever width the window has just now. */
    private static final String WRAP_OFF = "\033[?7l";

    private static final String WRAP_ON = "\033[?7h";

    private String drawn = "";
    private String explained = "";

    BarDisplay(Terminal terminal) {
        super(terminal);
    }

    @Override
    void show(JobReply job) {
        Stream.concat(newPlan(job).stream(), newFindings(job).stream()).forEach(line -> {
            close();
            terminal.say(line);
        });
        explainWait(job);
        int filled = (int) (fraction(job) * CELLS);
        String line = String.format(
                Locale.ROOT,
                "%s%s %3d%%  %s",
                "█".repeat(filled),
                "░".repeat(CELLS - filled),
                (int) (fraction(job) * 100),
                standing(job));
        if (!line.equals(drawn)) {
            drawn = line;
            terminal.out().print(ERASE + WRAP_OFF + line + WRAP_ON);
            terminal.out().flush();
        }
    }

    /** Why a job does not start is often too long for the bar's line. */
    private void explainWait(JobReply job) {
        if (job.state().equals("queued")
                && job.message().length() > 40
                && !job.message().equals(explained)) {
            explained = job.message();
            notice(explained);
        }
    }

    @Override
    void notice(String text) {
        close();
        super.notice(text);
    }

    @Override
    public void close() {
        if (!drawn.isEmpty()) {
            drawn = "";
            terminal.out().print(ERASE);
            terminal.out().flush();
        }
    }
}
