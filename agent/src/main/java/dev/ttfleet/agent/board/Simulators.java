package dev.ttfleet.agent.board;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.work.Board;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A host's ttsim boards. Each test's process holds a simulator of its own, so they are always ready and never reset. */
public final class Simulators {
    private final Map<Board, Path> paths = new LinkedHashMap<>();

    public Simulators(String host, AgentConfig config) {
        for (AgentConfig.Simulator simulator : config.simulators()) {
            for (int made = 0; made < simulator.count(); made++) {
                paths.put(Board.ttsim(host, paths.size(), simulator.arch()), simulator.path());
            }
        }
    }

    public List<BoardStatus> statuses() {
        return paths.keySet().stream()
                .map(board -> new BoardStatus(board, BoardStatus.Health.READY, null))
                .toList();
    }

    Optional<Board> board(String id) {
        return paths.keySet().stream().filter(board -> board.id().equals(id)).findFirst();
    }

    Optional<Path> pathOf(Board board) {
        return Optional.ofNullable(paths.get(board));
    }
}
