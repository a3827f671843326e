/** What a job kind is: a job file becomes a plan, a plan a planner, and a planner's state a report. */
@NullMarked
package dev.ttfleet.coordinator.job;

import org.jspecify.annotations.NullMarked;
