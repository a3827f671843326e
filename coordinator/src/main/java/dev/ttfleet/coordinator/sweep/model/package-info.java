/** What a sweep plans and what it has measured, as values. It imports no other package of the sweep. */
@NullMarked
package dev.ttfleet.coordinator.sweep.model;

import org.jspecify.annotations.NullMarked;
