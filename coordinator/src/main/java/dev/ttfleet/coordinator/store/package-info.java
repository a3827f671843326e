/** SQLite, the only truth: its schema, its tables, and how long things are kept. */
@NullMarked
package dev.ttfleet.coordinator.store;

import org.jspecify.annotations.NullMarked;
