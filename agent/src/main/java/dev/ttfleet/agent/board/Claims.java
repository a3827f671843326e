package dev.ttfleet.agent.board;

import java.util.Collection;
import java.util.Map;

/** How a survey stands towards the host's other agents. */
interface Claims {
    /** Says, by serial, why the boards of a reset group are not to be had. */
    Map<String, String> take(Collection<String> serials);

    /** Whether a tool may open every card, as far as the driver's list of holders does not settle that. */
    boolean mayOpenAll();
}
