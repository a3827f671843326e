/** Background threads, made the same way on both sides. */
@NullMarked
package dev.ttfleet.common.thread;

import org.jspecify.annotations.NullMarked;
