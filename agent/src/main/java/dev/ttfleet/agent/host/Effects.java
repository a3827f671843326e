package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.FileRead;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link HostState} asks of the world. Every call returns at once, and none calls the host back before it does. */
public interface Effects {
    /** Ends in {@link HostState#built}. */
    void build(Assignment.OfBuild assignment);

    /** Ends in {@link HostState#ran}. A unit on a CPU seat or on ttsim has no cards. */
    void run(Assignment.OfUnit assignment, List<Card> cards);

    /** Answers {@link HostState#stepped}: gives the waiting test process its next unit, or with null ends it. */
    void follow(String attempt, Assignment.@Nullable OfUnit next);

    /** Asks a build or a run to end: by a kill, or else after a little time for the test's run in progress. */
    void stopRequest(String attempt, boolean kill);

    /** Ends in {@link HostState#recovered}. */
    void recover(Recovery recovery);

    /** Ends in {@link HostState#answered}. */
    void read(FileRead read);

    /** Names the trees whose folders must stay. */
    void keep(Set<String> treeKeys);

    List<String> readyTrees();

    /** Whether a ready tree's tt-metal cannot be kept to one card. */
    boolean opensAllCards(String treeKey);

    /** Why the workspaces can take no work now. */
    Optional<String> unavailable();

    /** Says that the next request would tell the coordinator something new. */
    void news();

    /** What to say while the host offers none. */
    default String whyNoBoard() {
        return "it has no card";
    }
}
