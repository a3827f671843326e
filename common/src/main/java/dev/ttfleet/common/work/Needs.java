package dev.ttfleet.common.work;

import java.util.List;

/**
 * Where a unit may run, within the boards that its job may use.
 *
 * @param boards the ids of the boards to choose from; empty for any
 * @param exclusive a host runs one unit at a time among those that share any of these names
 * @param quiet whether the host must run no build beside it
 */
public record Needs(List<String> boards, List<String> exclusive, boolean quiet) {

    public Needs {
        boards = List.copyOf(boards);
        exclusive = List.copyOf(exclusive);
    }

    public Needs on(String board) {
        return among(List.of(board));
    }

    public Needs among(List<String> candidates) {
        return new Needs(candidates, exclusive, quiet);
    }
}
