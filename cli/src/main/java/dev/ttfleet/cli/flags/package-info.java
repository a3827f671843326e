/** What the commands that make a job file from their flags have in common. */
@NullMarked
package dev.ttfleet.cli.flags;

import org.jspecify.annotations.NullMarked;
