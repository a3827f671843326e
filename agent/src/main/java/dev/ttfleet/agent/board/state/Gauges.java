package dev.ttfleet.agent.board.state;

import dev.ttfleet.common.link.BoardReading;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One board's figures. They are only reported. */
final class Gauges {
    private BoardReading.Wear wear = BoardReading.Wear.NONE;
    private Survey.Vitals vitals = Survey.Vitals.UNKNOWN;
    private Duration busy = Duration.ZERO;
    private Duration resetting = Duration.ZERO;
    private @Nullable Instant countedTo;

    /** Books the time since the last call to what the board has been doing. */
    void spend(BoardState.Activity activity, Instant now) {
        if (countedTo != null && activity == BoardState.Activity.UNIT) {
            busy = busy.plus(Duration.between(countedTo, now));
        } else if (countedTo != null && activity == BoardState.Activity.RESET) {
            resetting = resetting.plus(Duration.between(countedTo, now));
        }
        countedTo = now;
    }

    BoardReading.Wear wear() {
        return wear;
    }

    void wear(BoardReading.Wear next) {
        wear = next;
    }

    void vitals(Survey.Vitals next) {
        vitals = next;
    }

    BoardReading reading(Card card, @Nullable String lentUnder) {
        return new BoardReading(
                card.id(),
                vitals.temperature(),
                vitals.clockMhz(),
                wear,
                busy,
                resetting,
                card.pci(),
                vitals.nodes(),
                lentUnder);
    }
}
