package dev.ttfleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupCommandTest {
    @Test
    void aFolderThatIsMissingDoesNotBecomeTheArchivesName(@TempDir Path folder) {
        String missing = folder.resolve("backups") + "/";

        assertThat(Ran.command(Map.of(), "backup", "--data", folder, missing)
                        .exited(2)
                        .err())
                .contains("there is no folder " + missing);
        assertThat(Ran.command(Map.of(), "backup", "--data", folder, folder + "/")
                        .exited(2)
                        .err())
                .contains("is not a coordinator's data folder");
    }
}
