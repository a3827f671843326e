/** Puts a bisect's findings into words, Markdown, JSON, and a log for {@code git bisect replay}. */
@NullMarked
package dev.ttfleet.coordinator.bisect.report;

import org.jspecify.annotations.NullMarked;
