/** Mirrors, build folders, and one view of a built tree for each board. */
@NullMarked
package dev.ttfleet.agent.workspace;

import org.jspecify.annotations.NullMarked;
