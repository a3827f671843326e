package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import java.util.List;

/** Boards that may treat a test otherwise than the rest of the fleet does, whatever the commit. */
public record BoardGroup(Kind kind, String name) {
    public enum Kind {
        BOARD,
        HOST,
        TYPE
    }

    static List<BoardGroup> around(Board board) {
        return List.of(
                new BoardGroup(Kind.HOST, board.host()),
                new BoardGroup(Kind.TYPE, board.type()),
                new BoardGroup(Kind.BOARD, board.id()));
    }

    boolean has(Board board) {
        return name.equals(
                switch (kind) {
                    case BOARD -> board.id();
                    case HOST -> board.host();
                    case TYPE -> board.type();
                });
    }

    /** As in "on host alpha". */
    public String describe() {
        return kind == Kind.TYPE ? name + " boards" : Json.word(kind) + " " + name;
    }
}
