package dev.ttfleet.cli.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.terminal.Terminal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Nothing but JSON on standard output. The last status gains {@code report}, the path of the report that was kept. */
final class JsonDisplay extends Display {
    private final boolean everyChange;
    private @Nullable JobReply shown;

    JsonDisplay(Terminal terminal, boolean everyChange) {
        super(terminal);
        this.everyChange = everyChange;
    }

    @Override
    void show(JobReply job) {
        if (everyChange && !job.ended() && !job.equals(shown)) {
            shown = job;
            terminal.out().println(job.json());
        }
    }

    @Override
    void end(JobReply job, Path report) {
        ObjectNode last = job.json().deepCopy();
        last.put("report", report.toString());
        terminal.out().println(everyChange ? last.toString() : last.toPrettyString());
    }
}
