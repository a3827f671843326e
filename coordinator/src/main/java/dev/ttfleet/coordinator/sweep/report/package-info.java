/** What a sweep knows at one moment, what that means, and how it reads as Markdown, JSON and CSV. */
@NullMarked
package dev.ttfleet.coordinator.sweep.report;

import org.jspecify.annotations.NullMarked;
