/** The one thread that decides. It turns requests into changes, commits them in batches, and answers after the commit. */
@NullMarked
package dev.ttfleet.coordinator.engine;

import org.jspecify.annotations.NullMarked;
