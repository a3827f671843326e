package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.discovery.SmiChip;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tt-smi program, whose arguments mean different things in different versions. */
public final class TtSmi {
    /** The first that takes device paths, and that {@code TT_VISIBLE_DEVICES} confines. */
    public static final Version CONFINED = new Version(4, 2, 0);

    private static final Version RESETS_ONE_BOARD = new Version(3, 0, 0);
    private static final Version RESETS_GALAXY = new Version(3, 0, 21);
    private static final Version SAVES_BY_ONE_FLAG = new Version(3, 0, 5);
    private static final Duration ASKING = Duration.ofMinutes(2);

    private final Tools tools;
    private final @Nullable Path program;

    /** Finds the program once: activating a virtualenv later must not change which one runs. */
    public TtSmi(Tools tools, @Nullable Path configured) {
        this.tools = tools;
        this.program = configured == null || configured.getParent() == null
                ? tools.find(configured == null ? "tt-smi" : configured.toString())
                        .orElse(null)
                : configured;
    }

    public Optional<Path> program() {
        return Optional.ofNullable(program);
    }

    /** Asks each time, since an upgrade under a running agent changes what a bare number names. Opens no card. */
    public Version version() throws IOException {
        var lines = new ArrayList<String>();
        Exit exit = run(List.of("-v"), Map.of(), ASKING, lines::add);
        return lines.stream()
                .filter(line -> exit.succeeded())
                .flatMap(line -> Version.parse(line).stream())
                .findFirst()
                .orElseThrow(() -> new IOException(program + " -v "
                        + (exit.succeeded() ? "printed no version" : Tools.failure(exit, ASKING))
                        + (lines.isEmpty() ? "" : ": " + lines.get(lines.size() - 1))));
    }

    /** Why a version cannot reset these cards, if it cannot. */
    public static Optional<String> tooOld(Version version, List<Card> cards) {
        boolean galaxy = cards.stream().anyMatch(Card::inGalaxy);
        return version.atLeast(galaxy ? RESETS_GALAXY : RESETS_ONE_BOARD)
                ? Optional.empty()
                : Optional.of("tt-smi " + version + " is too old to reset " + (galaxy ? "a Galaxy" : "one board"));
    }

    Exit reset(Version version, ResetTarget target, Duration limit, Log log, Consumer<String> lines)
            throws IOException {
        Optional<String> tooOld = tooOld(version, target.cards());
        if (tooOld.isPresent()) {
            throw new IOException(tooOld.get() + "; upgrade it, or set reset_command");
        }
        List<String> arguments;
        Map<String, String> variables = Map.of();
        if (target.cards().stream().anyMatch(Card::inGalaxy)) {
            arguments = List.of("-glx_reset");
        } else if (version.atLeast(CONFINED)) {
            // A path that matches nothing resets nothing. An address or a number that matches nothing resets all.
            arguments = List.of(
                    "-r",
                    Tools.commas(target.nodes().stream()
                            .map(node -> "/dev/tenstorrent/" + node)
                            .toList()));
            variables = confinedTo(target);
        } else {
            arguments = List.of("-r", Tools.commas(target.nodes()));
        }
        log.note("running " + program + " " + String.join(" ", arguments) + " (version " + version + ")");
        return tools.forReset().run(command(arguments), variables, limit, lines);
    }

    /**
     * Opens every card, which can hang a host that is running a test.
     *
     * @param only the cards that it is told to keep to; null for all
     */
    public List<SmiChip> snapshot(@Nullable ResetTarget only) throws IOException {
        Path file = tools.folder().resolve("snapshot.json");
        Files.deleteIfExists(file);
        var lines = new ArrayList<String>();
        List<String> arguments = version().atLeast(SAVES_BY_ONE_FLAG)
                ? List.of("-f", file.toString())
                : List.of("-s", "-f", file.toString());
        Exit exit = run(arguments, only == null ? Map.of() : confinedTo(only), ASKING, lines::add);
        if (!exit.succeeded() || !Files.exists(file)) {
            throw new IOException("tt-smi gave no snapshot: "
                    + (exit.killed() || lines.isEmpty()
                            ? "it " + Tools.failure(exit, ASKING)
                            : String.join(" ", lines).strip()));
        }
        return Json.mapper()
                .readTree(file.toFile())
                .path("device_info")
                .valueStream()
                .flatMap(device -> SmiChip.of(device).stream())
                .toList();
    }

    private static Map<String, String> confinedTo(ResetTarget target) {
        return Map.of("TT_VISIBLE_DEVICES", Tools.commas(target.pci()));
    }

    private Exit run(List<String> arguments, Map<String, String> variables, Duration limit, Consumer<String> lines)
            throws IOException {
        return tools.run(command(arguments), variables, limit, lines);
    }

    private List<String> command(List<String> arguments) throws IOException {
        if (program == null) {
            throw new IOException("tt-smi is not on the agent's PATH; set tt_smi in its configuration");
        }
        return Stream.concat(Stream.of(program.toString()), arguments.stream()).toList();
    }
}
