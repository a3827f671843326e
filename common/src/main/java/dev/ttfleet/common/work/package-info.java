/** The unit of work and the evidence that comes back from it. Nothing here knows a job kind. */
@NullMarked
package dev.ttfleet.common.work;

import org.jspecify.annotations.NullMarked;
