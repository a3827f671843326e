/** The agent's options and configuration file. */
@NullMarked
package dev.ttfleet.agent.config;

import org.jspecify.annotations.NullMarked;
