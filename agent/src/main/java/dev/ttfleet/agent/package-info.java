/** Assembles an agent from its parts. */
@NullMarked
package dev.ttfleet.agent;

import org.jspecify.annotations.NullMarked;
