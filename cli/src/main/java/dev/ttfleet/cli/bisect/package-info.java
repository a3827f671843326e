/** Turns the flags of {@code ttfleet bisect}, and the checkout that it is run in, into a job file. */
@NullMarked
package dev.ttfleet.cli.bisect;

import org.jspecify.annotations.NullMarked;
