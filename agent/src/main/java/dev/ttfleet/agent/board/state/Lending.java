package dev.ttfleet.agent.board.state;

import dev.ttfleet.common.link.Reservation;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reservation of one board, if it has one, on its way through the stages of a {@link Loan}. */
final class Lending {
    private @Nullable Loan loan;

    /** Nobody watched the board while the agent was away, so one that was handed over counts as used. */
    void restore(@Nullable Loan remembered) {
        loan = remembered;
        noteUse();
    }

    /** Takes the board's reservation from the coordinator. Returns the loan that this ends, if it was used. */
    Optional<Loan> reserve(@Nullable Reservation next) {
        Loan ended = null;
        if (loan != null && (next == null || !next.id().equals(loan.reservation()))) {
            ended = loan;
            loan = null;
        }
        if (loan == null && next != null) {
            loan = new Loan(next.id(), next.user(), Loan.Stage.PROMISED);
        }
        return Optional.ofNullable(ended).filter(it -> it.stage() == Loan.Stage.USED);
    }

    boolean promised() {
        return loan != null && !loan.begun();
    }

    void handOver() {
        loan = Objects.requireNonNull(loan).at(Loan.Stage.HANDED_OVER);
    }

    void noteUse() {
        if (loan != null && loan.begun()) {
            loan = loan.at(Loan.Stage.USED);
        }
    }

    @Nullable
    Loan loan() {
        return loan;
    }
}
