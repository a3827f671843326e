package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.log.Logs;
import dev.ttfleet.common.link.LogId;
import java.time.Instant;
import java.util.List;

/** Writes one recovery to the log of each of its boards. */
public final class RecoveryLog implements Log {
    private final List<Log> logs;

    public RecoveryLog(Logs all, Recovery recovery, Instant began) {
        logs = recovery.members().stream()
                .map(member -> all.open(LogId.ofRecovery(
                        member.card().id(),
                        began,
                        member.damage() == null ? null : member.damage().attempt())))
                .toList();
    }

    @Override
    public void line(String text) {
        logs.forEach(log -> log.line(text));
    }

    @Override
    public void close() {
        logs.forEach(Log::close);
    }
}
