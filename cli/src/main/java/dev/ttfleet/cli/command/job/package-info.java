/** The commands that write, start, follow and steer jobs. */
@NullMarked
package dev.ttfleet.cli.command.job;

import org.jspecify.annotations.NullMarked;
