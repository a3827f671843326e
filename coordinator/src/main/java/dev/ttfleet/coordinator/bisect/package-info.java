/** The bisect job: finds the commit that broke a test, made it flaky or made it slow. */
@NullMarked
package dev.ttfleet.coordinator.bisect;

import org.jspecify.annotations.NullMarked;
