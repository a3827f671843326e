/** The HTTP routes. The event loop only moves bytes: each request is answered by plain blocking code on a worker thread. */
@NullMarked
package dev.ttfleet.coordinator.api;

import org.jspecify.annotations.NullMarked;
