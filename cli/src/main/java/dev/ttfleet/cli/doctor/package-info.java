/** Prints what the doctor finds. */
@NullMarked
package dev.ttfleet.cli.doctor;

import org.jspecify.annotations.NullMarked;
