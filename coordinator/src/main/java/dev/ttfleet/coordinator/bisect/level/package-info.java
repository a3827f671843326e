/** The search of one repository's range: which units to run, and what their results say about its commits. */
@NullMarked
package dev.ttfleet.coordinator.bisect.level;

import org.jspecify.annotations.NullMarked;
