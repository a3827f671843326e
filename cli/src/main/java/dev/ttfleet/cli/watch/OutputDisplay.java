package dev.ttfleet.cli.watch;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.terminal.Terminal;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.http.UnreachableException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Shows a job's logs as they grow, one attempt after another. What a test prints goes to standard output, and all else
 * to standard error.
 */
public final class OutputDisplay extends Display {
    private static final String NOTE = "[ttfleet] ";

    private final Api api;
    private final boolean json;

    /** The bytes shown of each attempt's log, by its number. */
    private final Map<Long, Long> shown = new HashMap<>();

    private final Set<Long> finished = new HashSet<>();
    private String waiting = "";

    /** With {@code json}, standard output gets the job's last status and nothing else. */
    public OutputDisplay(Terminal terminal, Api api, boolean json) {
        super(terminal);
        this.api = api;
        this.json = json;
    }

    @Override
    void begin(JobReply job, Path report) {}

    @Override
    void show(JobReply job) throws IOException {
        if (!job.ended()
                && job.status().running() == 0
                && !job.message().isEmpty()
                && !job.message().equals(waiting)) {
            waiting = job.message();
            terminal.note(NOTE + waiting);
        }
        List<AttemptView> attempts = api.attempts(job.id());
        boolean testing = attempts.stream().anyMatch(attempt -> attempt.unit() != null && attempt.outcome() == null);
        for (AttemptView attempt : attempts) {
            long number = attempt.number();
            boolean open = attempt.outcome() == null;
            // Another host's build must not hold up the output of a test. A log's end may arrive after its result.
            if ((open && testing && attempt.unit() == null) || (finished.contains(number) && !job.ended())) {
                continue;
            }
            showMore(job, attempt, number);
            if (!open) {
                finished.add(number);
            } else if (!job.ended()) {
                return;
            }
        }
    }

    private void showMore(JobReply job, AttemptView attempt, long number) throws IOException {
        var line = new ByteArrayOutputStream();
        try (var log = new BufferedInputStream(api.logFrom(job.id(), number, shown.getOrDefault(number, 0L)))) {
            for (int next = read(log); next >= 0; next = read(log)) {
                line.write(next);
                if (next == '\n') {
                    if (!shown.containsKey(number)) {
                        terminal.note(NOTE + title(attempt));
                    }
                    shown.merge(number, (long) line.size(), Long::sum);
                    print(line.toString(StandardCharsets.UTF_8), attempt.unit() != null);
                    line.reset();
                }
            }
        }
    }

    private static int read(InputStream log) throws UnreachableException {
        try {
            return log.read();
        } catch (IOException e) {
            throw new UnreachableException("the log broke off: " + e.getMessage(), e);
        }
    }

    private static String title(AttemptView attempt) {
        String boards = String.join(" ", attempt.boards());
        return (attempt.unit() != null ? "running on " : "preparing on ")
                + attempt.host()
                + (boards.isEmpty() ? "" : ", " + boards);
    }

    private void print(String stamped, boolean ofTest) {
        String text = stamped.substring(stamped.indexOf(' ') + 1);
        boolean data = ofTest && !json && !text.startsWith(NOTE);
        PrintStream stream = data ? terminal.out() : terminal.err();
        stream.print(data && !terminal.interactive() ? text : Text.lines(text));
    }

    @Override
    void end(JobReply job, Path report) {
        if (json) {
            Display.json(terminal).end(job, report);
        } else {
            terminal.note(job.title() + " " + job.state() + (job.message().isEmpty() ? "" : ": " + job.message()));
            terminal.note("Report: " + report);
        }
    }
}
