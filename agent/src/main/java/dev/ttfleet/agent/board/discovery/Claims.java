package dev.ttfleet.agent.board.discovery;

import java.util.Collection;
import java.util.Map;

/** What a survey asks about the locks of the host's other agents. */
public interface Claims {
    /** Says, by serial, why this agent cannot have the boards of a reset group. */
    Map<String, String> take(Collection<String> serials);

    /** Whether a tool may open every card, as far as the driver's list of holders does not settle that. */
    boolean mayOpenAll();
}
