/** The commands that manage a running fleet's boards, tokens and patches. */
@NullMarked
package dev.ttfleet.cli.command.fleet;

import org.jspecify.annotations.NullMarked;
