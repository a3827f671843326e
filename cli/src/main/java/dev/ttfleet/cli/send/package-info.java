/** Sends a user's local work to the coordinator, with no git remote, and without changing the checkout. */
@NullMarked
package dev.ttfleet.cli.send;

import org.jspecify.annotations.NullMarked;
