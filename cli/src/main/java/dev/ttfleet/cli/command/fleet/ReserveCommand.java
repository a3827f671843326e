package dev.ttfleet.cli.command.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Durations;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reserve",
        header = "Borrow a board for hands-on work, and print its TT_VISIBLE_DEVICES.",
        description =
                "It waits for the board's unit to end. Until you release it or the time is up, the board gets no work "
                        + "and its group is not reset. Reserve it again for more time.",
        footer = {
            "  eval \"$(ttfleet boards reserve \"$(hostname)\" --for 2h)\"",
            "  ttfleet boards reserve 0100018511fa0001"
        })
public final class ReserveCommand extends ClientCommand {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final List<BoardView.State> BEST_FIRST =
            Arrays.asList(BoardView.State.IDLE, BoardView.State.BUSY, BoardView.State.RESETTING);

    @Parameters(
            paramLabel = "BOARD",
            arity = "0..1",
            description = "A board's id, or a host's name for one of its boards (default: any board).")
    private @Nullable String name;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "Choose among boards of this type or architecture, such as n300 or blackhole.")
    private @Nullable String type;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long, from the moment that it is yours (default: 1h).")
    private String length = "1h";

    @Override
    protected int execute() throws IOException {
        if (Durations.parse(length).filter(it -> !it.isZero()).isEmpty()) {
            throw new BadInputException("--for must be a time such as 90m or 2h, not '" + length + "'");
        }
        Api api = api();
        String id = choose(api.boards());
        StopSignal stop = shell().signals().get();
        JsonNode reply = api.reserve(id, length);
        BoardView asked = Api.read(reply, BoardView.class);
        if (!asked.lent()) {
            if (!awaitLoan(api, asked, stop)) {
                api.steerBoard(id, "release");
                return ExitCode.INTERRUPTED;
            }
            // The wait must not come off the user's time.
            reply = api.reserve(id, length);
        }
        BoardView board = Api.read(reply, BoardView.class);
        if (!json()) {
            terminal().note(advice(board));
        }
        return print(reply, () -> "export TT_VISIBLE_DEVICES=" + ShellWord.of(String.join(",", board.pci())));
    }

    private String choose(List<BoardView> fleet) throws IOException {
        List<BoardView> matching = fleet.stream()
                .filter(it -> it.id().equalsIgnoreCase(name)
                        || (Board.Kind.of(it.id()) == Board.Kind.CARD
                                && (name == null || it.host().equals(name))))
                .filter(it -> type == null
                        || it.type().equalsIgnoreCase(type)
                        || it.arch().equalsIgnoreCase(type))
                .toList();
        if (matching.isEmpty()) {
            throw new BadInputException("there is no " + (type == null ? "" : type + " ") + "board"
                    + (name == null ? "" : " or host called '" + name + "'") + "; 'ttfleet boards' lists them");
        }
        if (matching.size() == 1 && name != null) {
            return matching.get(0).id();
        }
        // An operator drained a board for a reason, so it is lent only to someone who names it.
        return matching.stream()
                .filter(it -> it.reservedBy() == null && BEST_FIRST.contains(it.state()))
                .min(Comparator.comparing(it -> BEST_FIRST.indexOf(it.state())))
                .orElseThrow(
                        () -> new IOException(
                                "every board that matches is reserved, drained, offline or quarantined; 'ttfleet boards' says which"))
                .id();
    }

    /** False if the user gave up. */
    private boolean awaitLoan(Api api, BoardView asked, StopSignal stop) throws IOException {
        String told = "";
        BoardView board = asked;
        while (!board.lent()) {
            if (board.state() == BoardView.State.QUARANTINED) {
                api.steerBoard(asked.id(), "release");
                throw new IOException("board " + asked.id() + " has been quarantined: " + board.reason());
            }
            String why = board.job() != null ? "it runs a unit of job " + board.job() : board.reason();
            if (board.state() != BoardView.State.RESERVED && why != null && !why.equals(told)) {
                terminal().note("Waiting for board " + asked.id() + ": " + why);
                told = why;
            }
            if (stop.await(POLL)) {
                return false;
            }
            board = api.boards().stream()
                    .filter(it -> it.id().equals(asked.id()) && Objects.equals(it.reservedBy(), asked.reservedBy()))
                    .findFirst()
                    .orElseThrow(() -> new IOException("the reservation of board " + asked.id()
                            + " ran out, or was released, before the board was free"));
        }
        return true;
    }

    private static String advice(BoardView board) {
        return """
                Board %1$s (%2$s) on %3$s is yours until %4$s. 'ttfleet boards release %1$s' gives it back.
                A UMD older than 0.9.2 reads a PCI address as card 0; there, use TT_VISIBLE_DEVICES=%5$s.""".formatted(
                        board.id(),
                        board.type(),
                        board.host(),
                        Objects.requireNonNull(board.reservedUntil()).truncatedTo(ChronoUnit.SECONDS),
                        board.nodes().stream().map(String::valueOf).collect(Collectors.joining(",")));
    }
}
