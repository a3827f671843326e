/** Writes a coordinator's data folder into one archive while it runs, and makes a data folder of such an archive. */
@NullMarked
package dev.ttfleet.coordinator.backup;

import org.jspecify.annotations.NullMarked;
