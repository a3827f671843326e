/**
 * Tests of the whole product as real processes on the simulated lab. A test class takes {@code @ExtendWith(SharedFleet)}
 * and a {@code Fleet} parameter. {@code TTFLEET_LIB} names the jars to run.
 */
@NullMarked
package dev.ttfleet.cli.endtoend;

import org.jspecify.annotations.NullMarked;
