/** Small pure functions on text that both sides must agree on. */
@NullMarked
package dev.ttfleet.common.text;

import org.jspecify.annotations.NullMarked;
