/** Finds this host's cards in the driver's files, takes their locks, and reads their holders and sensors. */
@NullMarked
package dev.ttfleet.agent.board.discovery;

import org.jspecify.annotations.NullMarked;
