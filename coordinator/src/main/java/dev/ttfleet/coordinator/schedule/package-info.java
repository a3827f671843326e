/**
 * Which unit runs where and when: matching, fair share, builds, retries, and why a job waits. It does no I/O, reads no
 * clock and knows no job kind.
 */
@NullMarked
package dev.ttfleet.coordinator.schedule;

import org.jspecify.annotations.NullMarked;
