package dev.ttfleet.cli.doctor;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.doctor.Diagnosis;
import dev.ttfleet.agent.doctor.Diagnosis.Status;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.terminal.Terminal;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The doctor's checks: for people line by line as they come, or as one JSON document at the end. */
public final class DoctorOutput implements Consumer<Diagnosis> {
    private static final String ROW = "%-8s %-17s %s";

    private final Terminal terminal;
    private final boolean json;
    private final String host;
    private final AgentConfig config;
    private final List<Diagnosis> checks = new ArrayList<>();

    record Document(String host, boolean simulated, List<Diagnosis> checks) {}

    public DoctorOutput(Terminal terminal, boolean json, String host, AgentConfig config) {
        this.terminal = terminal;
        this.json = json;
        this.host = host;
        this.config = config;
    }

    @Override
    public void accept(Diagnosis check) {
        checks.add(check);
        if (json) {
            return;
        }
        if (checks.size() == 1 && config.simulated()) {
            terminal.say("This host is simulated: its driver and boards are files in " + config.systemRoot() + ".\n");
        }
        String status = check.status() == Status.FAULT ? "FAULT" : Json.word(check.status());
        terminal.say(ROW.formatted(status, check.name(), Text.line(check.text())));
        if (check.mend() != null) {
            terminal.say(ROW.formatted(
                    "", "", (check.status() == Status.MANUAL ? "To check: " : "To mend: ") + Text.line(check.mend())));
        }
    }

    /** Prints the end, and returns what to exit with. */
    public int finish() {
        long faults = count(Status.FAULT);
        long unknown = count(Status.UNKNOWN);
        if (json) {
            terminal.json(new Document(host, config.simulated(), checks));
        } else {
            terminal.say("\n" + Text.line(host)
                    + (config.simulated() ? " (simulated, so this says nothing of real cards)" : "") + ": "
                    + Nouns.count(faults, "fault") + ", " + Nouns.count(count(Status.WARNING), "warning")
                    + also(unknown, "could not be checked") + also(count(Status.SKIPPED), "skipped")
                    + also(count(Status.MANUAL), "for a person to check") + ".");
        }
        return faults > 0 ? ExitCode.FINDING : unknown > 0 ? ExitCode.NOT_DONE : ExitCode.DONE;
    }

    private static String also(long count, String what) {
        return count == 0 ? "" : ", " + count + " " + what;
    }

    private long count(Status status) {
        return checks.stream().filter(check -> check.status() == status).count();
    }
}
