/** The coordinator's end of the link: enrolment, the bus, and the logs that agents ship. */
@NullMarked
package dev.ttfleet.coordinator.link;

import org.jspecify.annotations.NullMarked;
