package dev.ttfleet.coordinator.bisect;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a {@link PinnedFleet}, in which "mlir" pins "metal". */
abstract class PinnedCase {
    PinnedFleet fleet;
    List<String> metal;
    List<String> mlir;

    @BeforeEach
    final void open(@TempDir Path folder) {
        fleet = new PinnedFleet(folder);
    }

    @AfterEach
    final void close() {
        fleet.close();
    }

    /** Makes both repositories, as {@link PinnedFleet#metal} and {@link PinnedFleet#mlir} do; mlir starts at "01". */
    final void stack(String apis, int slowFrom, String... uplifts) throws IOException {
        metal = fleet.metal(apis, slowFrom);
        mlir = fleet.mlir(
                metal, Stream.concat(Stream.of("01"), Stream.of(uplifts)).toArray(String[]::new));
    }

    /** Bisects all of mlir, with more keys. */
    final JsonNode bisect(String more) {
        return fleet.report("mlir", "good: %s, pins: [%s], %s".formatted(mlir.get(0), fleet.pin("metal"), more));
    }
}
