/** The descents that one bisect is made of: one for each step of a metric, or for each group of tests that behave alike. */
@NullMarked
package dev.ttfleet.coordinator.bisect.descents;

import org.jspecify.annotations.NullMarked;
