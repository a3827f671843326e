package dev.ttfleet.agent.board.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.FakeDriver;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.common.work.Board;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensorsTest {
    private static final String PCI = "0000:01:00.0";
    private static final Survey.Sighting SOUND = new Survey.Sighting(
            new Card(new Board("a", "a", "h", "n150", "wormhole", null, true), List.of(PCI), Set.of()),
            true,
            null,
            Set.of(),
            null);

    private final CardLocks cardLocks = new CardLocks();
    private Path device;
    private Sensors sensors;

    @BeforeEach
    void open(@TempDir Path root) {
        device = root.resolve("sys/bus/pci/devices/" + PCI);
        sensors = new Sensors(new Sysfs(root), cardLocks);
        show("54312", "1000");
    }

    private void show(String temperature, String clock) {
        FakeDriver.write(device.resolve("hwmon/hwmon4/temp1_input"), temperature);
        FakeDriver.write(device.resolve("tenstorrent/tenstorrent!3/tt_aiclk"), clock);
    }

    private Survey.Vitals at(int second) {
        return sensors.read(SOUND, Map.of(PCI, 3), Instant.EPOCH.plusSeconds(second));
    }

    @Test
    void aChipIsReadSeldomAndNotWhileItIsReset() {
        assertThat(at(0)).isEqualTo(new Survey.Vitals(54.3, 1000, List.of(3)));
        show("60000", "500");
        assertThat(at(14).temperature()).isEqualTo(54.3);
        assertThat(cardLocks.resetting(List.of(PCI), () -> at(20)).temperature())
                .isEqualTo(54.3);
        assertThat(at(21)).isEqualTo(new Survey.Vitals(60.0, 500, List.of(3)));
    }

    @Test
    void aChipThatHasLeftTheBusIsNotReadAgain() {
        show("54312", "4294967295");
        assertThat(at(0).temperature()).isNull();
        show("54312", "1000");
        assertThat(at(60)).isEqualTo(new Survey.Vitals(null, null, List.of(3)));
    }

    @Test
    void nonsenseIsNoReading() {
        show("65535999", "fast");
        assertThat(at(0)).isEqualTo(new Survey.Vitals(null, null, List.of(3)));
    }
}
