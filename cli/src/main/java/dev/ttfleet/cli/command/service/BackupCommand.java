package dev.ttfleet.cli.command.service;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.backup.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        header = "Write a coordinator's data into one archive, while it runs.",
        description =
                "Run it on the coordinator's host, as its user. The archive holds the CA's key and the first tokens, and has mode 600.",
        footer = {
            "  ttfleet backup --data /var/lib/ttfleet /srv/backups/",
            "  ttfleet backup --data /var/lib/ttfleet --no-logs fleet.tar.gz"
        })
public final class BackupCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The archive, or a folder in which to name it by the time.")
    private String target = "";

    @Option(
            names = "--data",
            required = true,
            paramLabel = "DIR",
            description = "The coordinator's data folder. Required.")
    private Path data = Path.of("");

    @Option(names = "--no-logs", description = "Leave out the logs and artefacts.")
    private boolean noLogs;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        // A Path drops the slash, and each night's backup would then replace the one before.
        if (target.endsWith("/") && !Files.isDirectory(Path.of(target))) {
            throw new BadInputException("there is no folder " + target + "; make it first");
        }
        Backup backup = Backup.take(data, Path.of(target), !noLogs, Instant.now());
        if (json) {
            terminal().json(backup);
        } else {
            terminal().say(describe(backup));
        }
        return ExitCode.DONE;
    }

    static String describe(Backup backup) {
        return String.format(
                Locale.ROOT,
                "%s: %s in %.1f MiB, %s logs, as of %s",
                backup.file(),
                Nouns.count(backup.files(), "file"),
                backup.bytes() / (double) (1 << 20),
                backup.logs() ? "with" : "without",
                backup.created());
    }
}
