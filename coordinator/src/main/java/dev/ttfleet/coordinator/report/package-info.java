/** Jobs' reports as files and as replies: live or final, whole or in pages, and as one HTML file. */
@NullMarked
package dev.ttfleet.coordinator.report;

import org.jspecify.annotations.NullMarked;
