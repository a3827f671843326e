/** The coordinator put together: the engine, the mirrors, the link to the agents and the HTTP routes. */
@NullMarked
package dev.ttfleet.coordinator;

import org.jspecify.annotations.NullMarked;
