/** The HTTP server: connections, token checks, requests and replies. It knows no route. */
@NullMarked
package dev.ttfleet.coordinator.api.http;

import org.jspecify.annotations.NullMarked;
