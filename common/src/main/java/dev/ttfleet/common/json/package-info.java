/** The one JSON dialect of the wire, the store and the HTTP routes. */
@NullMarked
package dev.ttfleet.common.json;

import org.jspecify.annotations.NullMarked;
