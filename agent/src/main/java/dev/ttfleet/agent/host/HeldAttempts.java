package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.HostBoards;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attempts that a host has taken: it starts each as soon as its boards or a build slot are free. */
final class HeldAttempts {

    /** How long a test process waits for its next step. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private static final class Attempt {
        final Assignment assignment;
        final String tree;

        /** The assigned boards, followed by the host's other cards if its tt-metal opens them all. */
        List<String> boards;

        boolean running;
        boolean killed;

        boolean halted;

        /** When it handed in its result, if its test process still has the boards. */
        @Nullable
        Instant stepped;

        boolean dismissed;

        Attempt(Assignment assignment) {
            this.assignment = assignment;
            this.tree = assignment.tree().key();
            this.boards = assignment.boards();
        }

        String id() {
            return assignment.attempt();
        }
    }

    private final Map<String, Attempt> taken = new LinkedHashMap<>();
    private final HostJournal journal;
    private final HostBoards rack;
    private final Effects effects;
    private final int maxBuilds;
    private int builds;

    HeldAttempts(HostJournal journal, HostBoards rack, Effects effects, int maxBuilds) {
        this.journal = journal;
        this.rack = rack;
        this.effects = effects;
        this.maxBuilds = maxBuilds;
    }

    void take(Assignment assignment, Instant now) {
        if (journal.knows(assignment.attempt())) {
            return;
        }
        if (assignment instanceof Assignment.OfUnit && assignment.boards().isEmpty()) {
            journal.finish(
                    assignment.attempt(),
                    Result.without(Outcome.HOST_FAULT, "the unit was given neither a board nor a CPU seat", now));
            return;
        }
        var attempt = new Attempt(assignment);
        if (!onCards(attempt.boards).isEmpty() && effects.opensAllCards(attempt.tree)) {
            attempt.boards = Stream.concat(
                            attempt.boards.stream(),
                            rack.statuses().stream().map(it -> it.board().id()))
                    .distinct()
                    .toList();
        }
        taken.put(assignment.attempt(), attempt);
        journal.hold(assignment.attempt(), false);
    }

    void stop(Stop stop, Instant now) {
        Attempt attempt = taken.get(stop.attempt());
        if (attempt == null) {
            return;
        }
        if (!attempt.running) {
            handBack(attempt, "it was withdrawn before it started", now);
        } else if (stop.urgency() == Stop.Urgency.NOW) {
            kill(attempt);
        } else if (stop.urgency() == Stop.Urgency.SOON && !attempt.halted) {
            attempt.halted = true;
            effects.stopRequest(attempt.id(), false);
        }
    }

    void killAll() {
        taken.values().stream().filter(attempt -> attempt.running).forEach(this::kill);
    }

    private void kill(Attempt attempt) {
        if (!attempt.killed) {
            attempt.killed = true;
            effects.stopRequest(attempt.id(), true);
        }
    }

    /**
     * Starts what can start, in the order taken, and hands back what would wait long.
     *
     * @param unavailable why the host starts nothing
     */
    void advance(@Nullable String unavailable, Instant now) {
        for (Attempt attempt : List.copyOf(taken.values())) {
            if (attempt.stepped != null && !attempt.dismissed) {
                passOn(
                        attempt,
                        unavailable == null
                                && attempt.stepped.plus(LONGEST_WAIT).isAfter(now));
            }
        }
        var spokenFor = new HashSet<String>();
        for (Attempt attempt : List.copyOf(taken.values())) {
            List<String> boards = attempt.boards;
            if (!attempt.running) {
                String refusal = unavailable == null ? refusal(attempt.assignment.boards()) : unavailable;
                if (refusal != null) {
                    handBack(attempt, refusal, now);
                    continue;
                }
                List<String> others = boards.subList(attempt.assignment.boards().size(), boards.size());
                String lasting = refusal(
                        others.stream().filter(it -> !rack.isRecovering(it)).toList());
                if (lasting != null) {
                    taken.remove(attempt.id());
                    journal.finish(
                            attempt.id(),
                            Result.without(
                                    Outcome.HOST_FAULT,
                                    "its tt-metal is too old to be kept to one card, so it needs the whole host, but "
                                            + lasting,
                                    now));
                    continue;
                }
                if (Collections.disjoint(spokenFor, boards) && refusal(others) == null) {
                    tryStart(attempt, now);
                }
            }
            spokenFor.addAll(boards);
        }
    }

    /** Gives a waiting test process to the next unit on its boards, or ends it if anything else needs them. */
    private void passOn(Attempt done, boolean mayWait) {
        Attempt next = taken.values().stream()
                .filter(it -> !it.running && !Collections.disjoint(it.boards, done.boards))
                .findFirst()
                .orElse(null);
        if (mayWait && refusal(done.boards) == null && !done.killed) {
            if (next == null) {
                return;
            }
            if (next.boards.equals(done.boards)
                    && next.assignment instanceof Assignment.OfUnit following
                    && following.unit().follows(((Assignment.OfUnit) done.assignment).unit())) {
                taken.remove(done.id());
                markRunning(next);
                effects.follow(done.id(), following);
                return;
            }
        }
        done.dismissed = true;
        effects.follow(done.id(), null);
    }

    private @Nullable String refusal(List<String> boards) {
        for (String board : onCards(boards)) {
            Optional<String> refusal = rack.refusal(board);
            if (refusal.isPresent()) {
                return refusal.get();
            }
        }
        return null;
    }

    /** {@link HostBoards} knows only cards. */
    private static List<String> onCards(List<String> seats) {
        return seats.stream().filter(id -> Board.Kind.of(id) == Board.Kind.CARD).toList();
    }

    private void tryStart(Attempt attempt, Instant now) {
        if (attempt.assignment instanceof Assignment.OfUnit unit) {
            rack.claim(onCards(attempt.boards), now).ifPresent(cards -> {
                markRunning(attempt);
                effects.run(unit, cards);
            });
        } else if (attempt.assignment instanceof Assignment.OfBuild build && builds < maxBuilds) {
            builds++;
            markRunning(attempt);
            effects.build(build);
        }
    }

    private void markRunning(Attempt attempt) {
        attempt.running = true;
        journal.hold(attempt.id(), true);
    }

    private void handBack(Attempt attempt, String why, Instant now) {
        taken.remove(attempt.id());
        journal.finish(attempt.id(), Result.without(Outcome.RETURNED, why, now));
    }

    void built(String id, Result result) {
        Objects.requireNonNull(taken.remove(id), id);
        builds--;
        journal.finish(id, result);
    }

    void stepped(String id, Result result, Instant now) {
        Objects.requireNonNull(taken.get(id), id).stepped = now;
        journal.finish(id, result);
    }

    void ran(String id, BoardHealth left, Instant now) {
        Attempt attempt = Objects.requireNonNull(taken.remove(id), id);
        // The board's record goes first: a crash between the two must not leave a hang's result and a sound board.
        rack.release(onCards(attempt.boards), (Assignment.OfUnit) attempt.assignment, left, now);
        if (attempt.stepped == null) {
            journal.finish(id, left.ran().result());
        }
    }

    Stream<String> trees() {
        return taken.values().stream().map(attempt -> attempt.tree);
    }

    boolean isEmpty() {
        return taken.isEmpty();
    }
}
