package dev.ttfleet.agent.board.discovery;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What one PCIe chip says about itself. An n300's second chip is not on the bus, so it has none.
 *
 * @param serial 16 lower-case hex digits; the chips of a p300, or of a Galaxy, share one
 * @param asic tells a Galaxy's chips apart
 */
public record Chip(
        String pci,
        String serial,
        String type,
        String arch,
        @Nullable String asic,
        @Nullable String firmware) {
    private static final Pattern HEX = Pattern.compile("[0-9a-f]{1,16}");

    /** A serial in its one spelling: sysfs prints upper case, and old versions of tt-smi drop leading zeros. */
    static Optional<String> serial(String text) {
        String digits = text.toLowerCase(Locale.ROOT);
        return HEX.matcher(digits).matches() && !digits.matches("0+|f{16}")
                ? Optional.of("0".repeat(16 - digits.length()) + digits)
                : Optional.empty();
    }

    /** Reads a chip from sysfs. Empty if its serial cannot be had there. */
    static Optional<Chip> read(Sysfs sysfs, String pci) {
        return sysfs.serial(pci)
                .map(serial -> of(
                        sysfs,
                        pci,
                        serial,
                        sysfs.attribute(pci, "tt_card_type").orElse("unknown"),
                        sysfs.attribute(pci, "tt_asic_id").flatMap(Chip::serial).orElse(null),
                        sysfs.attribute(pci, "tt_fw_bundle_ver").orElse(null)));
    }

    static Chip of(
            Sysfs sysfs, String pci, String serial, String type, @Nullable String asic, @Nullable String firmware) {
        String known = switch (sysfs.pciFile(pci, "subsystem_device")) {
            case "0x0035" -> "galaxy-wormhole";
            case "0x0047" -> "galaxy-blackhole";
            default -> type.equals("unknown") ? typeOf(serial) : type;
        };
        String arch = switch (sysfs.pciFile(pci, "device")) {
            case "0x401e" -> "wormhole";
            case "0xb140" -> "blackhole";
            default ->
                known.startsWith("p") || known.endsWith("blackhole")
                        ? "blackhole"
                        : known.startsWith("n") || known.endsWith("wormhole") ? "wormhole" : "unknown";
        };
        return new Chip(pci, serial, known, arch, asic, firmware);
    }

    private static String typeOf(String serial) {
        return switch ((int) ((Long.parseUnsignedLong(serial, 16) >>> 36) & 0xFFFFF)) {
            case 0x14 -> "n300";
            case 0x18 -> "n150";
            case 0x35 -> "galaxy-wormhole";
            case 0x40 -> "p150a";
            case 0x41 -> "p150b";
            case 0x42 -> "p150c";
            case 0x43 -> "p100a";
            case 0x44 -> "p300b";
            case 0x45 -> "p300a";
            case 0x46 -> "p300c";
            case 0x47 -> "galaxy-blackhole";
            default -> "unknown";
        };
    }

    /**
     * The id of the board that it is, or is a part of.
     *
     * @param repeated whether another chip of the host has its serial
     */
    public String boardId(String host, boolean repeated) {
        // Some serials hold a type and no unit number.
        boolean unnumbered = serial.endsWith("00000000");
        if (type.startsWith("p300") || !(type.startsWith("galaxy") || unnumbered || repeated)) {
            return serial;
        }
        return serial + "/"
                + (asic == null
                        ? pci.replaceAll("[:.]", "")
                                + (unnumbered
                                        ? "-" + DigestUtils.sha256Hex(host).substring(0, 6)
                                        : "")
                        : asic);
    }
}
