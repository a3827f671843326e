package dev.ttfleet.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.text.Formats;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void columnsLineUpWhateverTheScript() {
        assertThat(new Table()
                        .row("ID", "NAME", "STATE")
                        .row("7", "核心", "queued")
                        .row("12", "café", "")
                        .toString())
                .isEqualTo("ID  NAME  STATE\n7   核心  queued\n12  café");
    }

    @Test
    void aCellCannotSteerTheTerminalOrFakeARow() {
        String name =
                "\033[31mred\033[0m\033]0;title\007\r\nnext" + Character.toString(0x9b) + Character.toString(0x202e);

        assertThat(new Table().row(name).toString()).isEqualTo("red?]0;title? next??");
    }

    @Test
    void aLogReachesAPipeUnchangedAndAScreenHarmless() throws IOException {
        String log = "\033[2J\033[91mfailed\033[0m\n";
        var pipe = new FakeTerminal();
        var screen = new FakeTerminal();

        pipe.piped().copy(new ByteArrayInputStream(log.getBytes(StandardCharsets.UTF_8)));
        screen.screen().copy(new ByteArrayInputStream(log.getBytes(StandardCharsets.UTF_8)));

        assertThat(pipe.out()).isEqualTo(log);
        assertThat(screen.out()).isEqualTo("failed\n");
    }

    @Test
    void timesShowTheirTwoLargestUnits() {
        assertThat(Stream.of(-3, 59, 185, 7800, 273_600).map(it -> Formats.duration(Duration.ofSeconds(it))))
                .containsExactly("0s", "59s", "3m05s", "2h10m", "3d04h");
    }
}
