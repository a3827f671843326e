/** A coordinator and agents inside the command's own process, for {@code --local} and the demo. */
@NullMarked
package dev.ttfleet.cli.local;

import org.jspecify.annotations.NullMarked;
