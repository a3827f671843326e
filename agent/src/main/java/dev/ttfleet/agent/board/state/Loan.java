package dev.ttfleet.agent.board.state;

/**
 * A reservation as the agent keeps it. It has no deadline here: the coordinator ends it, and while that is away the
 * board has no work to go back to.
 *
 * @param reservation its id
 */
public record Loan(String reservation, String user, Stage stage) {
    public enum Stage {
        /** The board takes no more units, and is handed over once it is free and sound. */
        PROMISED,
        HANDED_OVER,
        /** Somebody has opened it, or may have, so it is reset before its next unit. */
        USED
    }

    Loan at(Stage next) {
        return new Loan(reservation, user, next);
    }

    boolean begun() {
        return stage != Stage.PROMISED;
    }

    String reason() {
        return "reserved by " + user;
    }
}
