package dev.ttfleet.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntegrityTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"header", "table", "index"})
    void aDamagedDatabaseIsRefusedWithAdvice(String part) throws IOException {
        Path file = folder.resolve("db");
        try (Database database = Database.open(file)) {
            database.update("INSERT INTO drained_boards VALUES ('needle')");
        }
        Integrity.require(file);
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        try (var damaged = new RandomAccessFile(file.toFile(), "rw")) {
            damaged.seek(
                    switch (part) {
                        case "header" -> 0;
                        case "table" -> bytes.indexOf("needle") / 4096 * 4096L;
                        default -> bytes.lastIndexOf("needle");
                    });
            damaged.write('X');
        }
        assertThatThrownBy(() -> Integrity.require(file)).hasMessageContainingAll("is damaged", "ttfleet restore");
    }

    @Test
    void sqlitesLibraryLeavesNoFile() throws IOException {
        Database.connect("memory", ":memory:").close();
        assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                .filteredOn(line -> line.contains("libsqlitejdbc"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("(deleted)"));
    }
}
