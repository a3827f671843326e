package dev.ttfleet.coordinator.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTextTest {
    @TempDir
    Path folder;

    private String shown(String stored, long maxBytes) throws IOException {
        var out = new ByteArrayOutputStream();
        new LogText(out, new LogText.Style(false, maxBytes))
                .append("log", Files.writeString(folder.resolve("log"), stored));
        return out.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aLongLogKeepsItsStartAndWholeLinesOfItsEnd() throws IOException {
        String stored = IntStream.range(0, 1000)
                .mapToObj("STAMP line %03d of many\n"::formatted)
                .collect(Collectors.joining());
        assertThat(shown(stored, stored.length())).doesNotContain("left out").hasLineCount(1001);
        assertThat(shown(stored, 1000))
                .startsWith("== log ==\nline 000 of many\n")
                .contains("\n== 22014 bytes are left out; ttfleet logs prints them ==\nline 968 of many\n")
                .endsWith("line 999 of many\n")
                .doesNotContain("STAMP");
    }

    @Test
    void theEndOfOneEndlessLineIsNotTakenForItsTime() throws IOException {
        assertThat(shown("STAMP " + "x".repeat(9000) + "end", 1000)).endsWith("==\n" + "x".repeat(747) + "end\n");
    }
}
