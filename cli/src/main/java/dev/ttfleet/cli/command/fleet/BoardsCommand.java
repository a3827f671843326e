package dev.ttfleet.cli.command.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "boards",
        header = "List the fleet's boards, or drain, reset or reserve some.",
        subcommands = {
            BoardsCommand.Drain.class,
            BoardsCommand.Undrain.class,
            BoardsCommand.Reset.class,
            ReserveCommand.class,
            BoardsCommand.Release.class
        },
        footer = {"  ttfleet boards", "  ttfleet boards drain 0100018511fa0001"})
public final class BoardsCommand extends ClientCommand {
    private static final List<String> COLUMNS = List.of("id", "host", "type", "arch", "state", "job", "reason");

    @Override
    protected int execute() throws IOException {
        JsonNode boards = api().boardsJson();
        int exitCode = printTable(
                boards, "No agent has reported a board yet. 'ttfleet agent --help' says how a host joins.", COLUMNS);
        long simulated = Stream.of(Api.read(boards, BoardView[].class))
                .filter(BoardView::simulated)
                .count();
        if (simulated > 0 && !json()) {
            terminal()
                    .note(
                            boards.size() == 1
                                    ? "This board is simulated."
                                    : (simulated == boards.size() ? "These" : simulated + " of these") + " boards "
                                            + (simulated == 1 ? "is" : "are") + " simulated.");
        }
        return exitCode;
    }

    /** Checks that every named board exists, and then calls the route that has the command's name for each. */
    abstract static class Action extends ClientCommand {
        @Parameters(
                paramLabel = "BOARD",
                arity = "1..*",
                description = "A board's id, or a host's name for all its boards.")
        private List<String> names = new ArrayList<>();

        @Override
        protected final int execute() throws IOException {
            Api api = api();
            List<BoardView> fleet = api.boards();
            var ids = new LinkedHashSet<String>();
            names.forEach(name -> ids.addAll(boardsCalled(name, fleet)));
            var changed = new ArrayList<JsonNode>();
            for (String id : ids) {
                changed.add(api.steerBoard(id, spec.name()));
            }
            return printTable(changed, "", COLUMNS);
        }

        private static List<String> boardsCalled(String name, List<BoardView> fleet) {
            List<String> ids = fleet.stream()
                    .filter(it -> it.id().equalsIgnoreCase(name) || it.host().equals(name))
                    .map(BoardView::id)
                    .toList();
            if (ids.isEmpty()) {
                throw new BadInputException(
                        "there is no board or host called '" + name + "'; 'ttfleet boards' lists them");
            }
            return ids;
        }
    }

    @Command(
            name = "drain",
            header = "Let boards finish their units, and give them no more.",
            footer = {"  ttfleet boards drain 0100018511fa0001", "  ttfleet boards drain lab-host-3"})
    static final class Drain extends Action {}

    @Command(
            name = "undrain",
            header = "Put drained boards back to work.",
            footer = "  ttfleet boards undrain 0100018511fa0001")
    static final class Undrain extends Action {}

    @Command(
            name = "reset",
            header = "Reset boards, approve a reset, or clear a quarantine.",
            description =
                    "The board's whole reset group finishes its units first. A quarantine ends if the board then verifies.",
            footer = {"  ttfleet boards reset 0100018511fa0001", "  ttfleet logs --board 0100018511fa0001"})
    static final class Reset extends Action {}

    @Command(
            name = "release",
            header = "Give reserved boards back.",
            description = "A board that was opened meanwhile is reset before its next unit.",
            footer = "  ttfleet boards release 0100018511fa0001")
    static final class Release extends Action {}
}
