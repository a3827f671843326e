/** File operations that both sides need to get exactly right. */
@NullMarked
package dev.ttfleet.common.disk;

import org.jspecify.annotations.NullMarked;
