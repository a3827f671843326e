/** Which point of a sweep runs next. */
@NullMarked
package dev.ttfleet.coordinator.sweep.explore;

import org.jspecify.annotations.NullMarked;
