/** A sweep's reports. They only read its snapshot. */
@NullMarked
package dev.ttfleet.coordinator.sweep.report;

import org.jspecify.annotations.NullMarked;
