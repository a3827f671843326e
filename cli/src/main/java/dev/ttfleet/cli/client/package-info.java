/**
 * The coordinator's HTTP routes as commands use them. Replies stay JSON underneath, so that the fields and values of a
 * newer coordinator pass through.
 */
@NullMarked
package dev.ttfleet.cli.client;

import org.jspecify.annotations.NullMarked;
