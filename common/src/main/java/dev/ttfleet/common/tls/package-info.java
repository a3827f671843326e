/** Keys and certificates, in the forms that the wire, the disk and Vert.x take. */
@NullMarked
package dev.ttfleet.common.tls;

import org.jspecify.annotations.NullMarked;
