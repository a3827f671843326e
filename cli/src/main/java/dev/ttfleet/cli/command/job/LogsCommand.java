package dev.ttfleet.cli.command.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.UnitKeys;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        header = "Print the logs of a job's builds, tests and resets.",
        description = "With --json, each line is an object with its time and text.",
        footer = {
            "  ttfleet logs last --timestamps",
            "  ttfleet logs 12 --list                    every attempt, with its unit",
            "  ttfleet logs 12 --attempt 37",
            "  ttfleet logs 12 --point math:start:37",
            "  ttfleet logs --board 0100018511fa0001     this board's resets"
        })
public final class LogsCommand extends ClientCommand {
    private static final Pattern STAMPED = Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z) (.*)", Pattern.DOTALL);

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "A job's id, or last (the default).")
    private @Nullable String id;

    @Option(
            names = {"-t", "--timestamps"},
            description = "Start each line with its UTC time.")
    private boolean timestamps;

    @Option(
            names = {"--point", "--unit"},
            paramLabel = "KEY",
            description = "Only this point or unit; the start of a key will do.")
    private @Nullable String unit;

    @Option(names = "--attempt", paramLabel = "N", description = "Only the attempt with this number.")
    private @Nullable Long attempt;

    @Option(
            names = "--board",
            paramLabel = "BOARD",
            description = "Only the attempts on this board. Without JOB: the board's own resets and health checks.")
    private @Nullable String board;

    @Option(names = "--list", description = "List the attempts in place of their logs.")
    private boolean list;

    @Override
    protected int execute() throws IOException {
        Api api = api();
        boolean stamped = timestamps || json();
        String job = id == null ? "last" : id;
        if (list) {
            return printTable(
                    chosen(api, job),
                    "There is no such attempt yet.",
                    List.of("number", "unit", "host", "boards", "assigned", "outcome", "counted", "reason"));
        }
        if (board == null) {
            show(api.logs(job, attempt, unit, stamped));
        } else if (id == null && attempt == null && unit == null) {
            show(api.boardLogs(board.toLowerCase(Locale.ROOT), stamped));
        } else {
            String fixed = api.job(job).id();
            List<AttemptView> attempts = chosen(api, fixed);
            if (attempts.isEmpty()) {
                throw new BadInputException("job " + fixed + " has no such attempt on the board " + board);
            }
            for (AttemptView each : attempts) {
                show(api.logs(fixed, each.number(), null, stamped));
            }
        }
        return ExitCode.DONE;
    }

    private List<AttemptView> chosen(Api api, String job) throws IOException {
        List<AttemptView> all = api.attempts(job);
        Predicate<String> wanted = unit == null
                ? key -> true
                : UnitKeys.readings(unit).stream()
                        .filter(reading -> all.stream()
                                .map(it -> Objects.toString(it.unit(), ""))
                                .anyMatch(reading))
                        .findFirst()
                        .orElse(key -> false);
        return all.stream()
                .filter(it -> attempt == null || it.number() == attempt)
                .filter(it -> wanted.test(Objects.toString(it.unit(), "")))
                .filter(it -> board == null || it.boards().stream().anyMatch(board::equalsIgnoreCase))
                .toList();
    }

    private void show(InputStream log) throws IOException {
        try (log) {
            if (json()) {
                new BufferedReader(new InputStreamReader(log, StandardCharsets.UTF_8))
                        .lines()
                        .takeWhile(line -> !terminal().out().checkError())
                        .forEach(line -> terminal().out().println(asJson(line)));
            } else {
                terminal().copy(log);
            }
        }
    }

    /** The header above each log has no time. */
    private static JsonNode asJson(String line) {
        Matcher parts = STAMPED.matcher(line);
        boolean stamped = parts.matches();
        return Json.mapper()
                .createObjectNode()
                .put("time", stamped ? parts.group(1) : null)
                .put("text", stamped ? parts.group(2) : line);
    }
}
