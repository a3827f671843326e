package dev.ttfleet.agent.board.discovery;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One chip in a tt-smi snapshot.
 *
 * @param pci null for a chip that is reached over Ethernet, as an n300's second is
 * @param memoryTrained true also where the snapshot does not say
 */
public record SmiChip(
        @Nullable String pci, String serial, @Nullable String firmware, boolean memoryTrained) {
    /** Empty for an entry of {@code device_info} that has no serial. */
    public static Optional<SmiChip> of(JsonNode device) {
        JsonNode board = device.path("board_info");
        String pci = board.path("bus_id").asText("N/A");
        String firmware = device.path("firmwares").path("fw_bundle_version").asText("N/A");
        return Chip.serial(board.path("board_id").asText(""))
                .map(serial -> new SmiChip(
                        pci.equals("N/A") ? null : pci.toLowerCase(Locale.ROOT),
                        serial,
                        firmware.equals("N/A") ? null : firmware,
                        board.path("dram_status").asBoolean(true)));
    }
}
