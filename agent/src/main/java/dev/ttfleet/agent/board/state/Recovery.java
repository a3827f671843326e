package dev.ttfleet.agent.board.state;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Work on boards that run no unit: a reset of a whole group and its verification, or a check of one board.
 *
 * @param reset false for a check alone
 * @param ordered whether an operator asked for it
 */
public record Recovery(List<Member> members, boolean reset, boolean ordered) {
    /**
     * One board of it.
     *
     * @param damage null for a board that is only reset because its group is
     * @param verify false for a quarantined board whose group is reset for another's sake
     */
    public record Member(Card card, BoardRecord.@Nullable Damage damage, boolean verify) {}

    /**
     * Why a board did not verify.
     *
     * @param hopeless whether another try cannot help
     */
    public record Failure(BoardRecord.Cause cause, String reason, boolean hopeless) {}

    /**
     * How it went; both maps are by board id.
     *
     * @param holders processes that were found at the last moment, so that nothing was done
     */
    public record Report(Map<String, Set<Long>> holders, Map<String, Failure> failures) {
        public static Report deferred(Map<String, Set<Long>> holders) {
            return new Report(holders, Map.of());
        }

        public static Report done(Map<String, Failure> failures) {
            return new Report(Map.of(), failures);
        }

        public Report withReasons(UnaryOperator<String> change) {
            var changed = new TreeMap<>(failures);
            changed.replaceAll((board, it) -> new Failure(it.cause(), change.apply(it.reason()), it.hopeless()));
            return new Report(holders, changed);
        }
    }
}
