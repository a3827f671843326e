/** The connection to the coordinator: enrolment, the bus, and building both anew when replies stop. */
@NullMarked
package dev.ttfleet.agent.link;

import org.jspecify.annotations.NullMarked;
