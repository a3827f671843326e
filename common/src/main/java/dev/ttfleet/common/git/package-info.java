/** Runs the git program, the same way on the coordinator and on the hosts. */
@NullMarked
package dev.ttfleet.common.git;

import org.jspecify.annotations.NullMarked;
