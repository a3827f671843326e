/** The commands that run, check and back up a coordinator, an agent or a simulated lab on this host. */
@NullMarked
package dev.ttfleet.cli.command.service;

import org.jspecify.annotations.NullMarked;
