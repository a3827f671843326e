/** Carries out one attempt: prepares a tree, or runs a unit's test on a board and gathers the evidence. */
@NullMarked
package dev.ttfleet.agent.run;

import org.jspecify.annotations.NullMarked;
