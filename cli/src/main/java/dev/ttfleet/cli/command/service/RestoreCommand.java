package dev.ttfleet.cli.command.service;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.backup.Backup;
import dev.ttfleet.coordinator.backup.Restore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        header = "Make a coordinator's data folder of a backup.",
        description = "The whole archive is checked before anything moves into place, and nothing is ever overwritten.",
        footer = {"  ttfleet restore fleet.tar.gz --data /var/lib/ttfleet", "  ttfleet restore fleet.tar.gz --dry-run"})
public final class RestoreCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "An archive that ttfleet backup wrote.")
    private Path file = Path.of("");

    @Option(names = "--data", paramLabel = "DIR", description = "A new or empty folder.")
    private @Nullable Path data;

    @Option(names = "--dry-run", description = "Only check the archive.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        if (dryRun) {
            print(Restore.check(file, Instant.now()), "Checked ");
            return ExitCode.DONE;
        }
        if (data == null) {
            throw new BadInputException(
                    "name the folder to restore into with --data, or check the archive with --dry-run");
        }
        print(Restore.into(data, file, Instant.now()), "Restored ");
        terminal().note("""
                Start the coordinator with --data %s, at the address that agents know.
                A token that was revoked after the backup works again; 'ttfleet token list' shows them all.""".formatted(ShellWord.of(data)));
        return ExitCode.DONE;
    }

    private void print(Backup backup, String verb) {
        if (json) {
            terminal().json(backup);
        } else {
            terminal().say(verb + BackupCommand.describe(backup));
        }
    }
}
