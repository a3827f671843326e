package dev.ttfleet.agent.board;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tt-smi program, whose arguments mean different things in different versions. */
final class TtSmi {
    private static final Pattern VERSION = Pattern.compile("^(?:tt-smi\\s+)?v?(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})");
    private static final Duration ASKING = Duration.ofMinutes(2);

    private final Tools tools;
    private final @Nullable Path program;

    /** Finds the program once: activating a virtualenv later must not change which one runs. */
    TtSmi(Tools tools, @Nullable Path configured) {
        this.tools = tools;
        this.program = configured == null || configured.getParent() == null
                ? tools.find(configured == null ? "tt-smi" : configured.toString())
                        .orElse(null)
                : configured;
    }

    record Version(int major, int minor, int patch) {
        boolean atLeast(int otherMajor, int otherMinor, int otherPatch) {
            return Arrays.compare(new int[] {major, minor, patch}, new int[] {otherMajor, otherMinor, otherPatch}) >= 0;
        }

        @Override
        public String toString() {
            return major + "." + minor + "." + patch;
        }
    }

    /** Asks each time, since an upgrade under a running agent changes what a bare number names. */
    Version version() throws IOException {
        var lines = new ArrayList<String>();
        Exit exit = run(List.of("-v"), Map.of(), ASKING, lines::add);
        for (String line : exit.succeeded() ? lines : List.<String>of()) {
            Matcher match = VERSION.matcher(line.strip());
            if (match.find()) {
                return new Version(
                        Integer.parseInt(match.group(1)),
                        Integer.parseInt(match.group(2)),
                        Integer.parseInt(match.group(3)));
            }
        }
        throw new IOException(program + " -v " + (exit.succeeded() ? "printed no version" : Tools.failure(exit, ASKING))
                + (lines.isEmpty() ? "" : ": " + lines.get(lines.size() - 1)));
    }

    Exit reset(Version version, ResetTarget target, Duration limit, Log log, Consumer<String> lines)
            throws IOException {
        List<String> arguments;
        Map<String, String> variables = Map.of();
        if (target.cards().stream().anyMatch(Card::inGalaxy)) {
            require(version, version.atLeast(3, 0, 21), "a Galaxy");
            arguments = List.of("-glx_reset");
        } else if (version.atLeast(4, 2, 0)) {
            // A path that matches nothing resets nothing. An address or a number that matches nothing resets
            // everything.
            arguments = List.of(
                    "-r",
                    Tools.commas(target.nodes().stream()
                            .map(node -> "/dev/tenstorrent/" + node)
                            .toList()));
            variables = Map.of("TT_VISIBLE_DEVICES", Tools.commas(target.pci()));
        } else {
            require(version, version.atLeast(3, 0, 0), "one board");
            arguments = List.of("-r", Tools.commas(target.nodes()));
        }
        log.note("running " + program + " " + String.join(" ", arguments) + " (version " + version + ")");
        return run(arguments, variables, limit, lines);
    }

    private static void require(Version version, boolean enough, String what) throws IOException {
        if (!enough) {
            throw new IOException(
                    "tt-smi " + version + " is too old to reset " + what + "; upgrade it, or set reset_command");
        }
    }

    /** Opens every card, which can hang a host that is running a test. */
    List<Chip> snapshot(Sysfs sysfs) throws IOException {
        Version version = version();
        Path file = tools.folder().resolve("snapshot.json");
        Files.deleteIfExists(file);
        var lines = new ArrayList<String>();
        List<String> arguments =
                version.atLeast(3, 0, 5) ? List.of("-f", file.toString()) : List.of("-s", "-f", file.toString());
        Exit exit = run(arguments, Map.of(), ASKING, lines::add);
        if (!exit.succeeded() || !Files.exists(file)) {
            throw new IOException(
                    "tt-smi gave no snapshot: " + String.join(" ", lines).strip());
        }
        var chips = new ArrayList<Chip>();
        for (JsonNode device : Json.mapper().readTree(file.toFile()).path("device_info")) {
            String pci = device.path("board_info").path("bus_id").asText("N/A").toLowerCase(Locale.ROOT);
            String firmware = device.path("firmwares").path("fw_bundle_version").asText("N/A");
            Optional<String> serial =
                    Chip.serial(device.path("board_info").path("board_id").asText(""));
            // The type comes from the serial, as old versions call every Blackhole card "bh".
            if (!pci.equals("n/a") && serial.isPresent()) {
                chips.add(Chip.of(sysfs, pci, serial.get(), "unknown", null, firmware.equals("N/A") ? null : firmware));
            }
        }
        return chips;
    }

    private Exit run(List<String> arguments, Map<String, String> variables, Duration limit, Consumer<String> lines)
            throws IOException {
        if (program == null) {
            throw new IOException("tt-smi is not on the agent's PATH; set tt_smi in its configuration");
        }
        return tools.run(
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList(), variables, limit, lines);
    }
}
