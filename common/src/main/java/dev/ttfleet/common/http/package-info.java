/** The HTTP client of the agent and the command line. It loads nothing of Vert.x, so that a command starts quickly. */
@NullMarked
package dev.ttfleet.common.http;

import org.jspecify.annotations.NullMarked;
