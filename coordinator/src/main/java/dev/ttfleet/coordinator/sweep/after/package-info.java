/** After the hit: runs one point again, shrinks it, and exports it as a patch and a script. */
@NullMarked
package dev.ttfleet.coordinator.sweep.after;

import org.jspecify.annotations.NullMarked;
