/**
 * A simulated lab: the driver's files under a {@code system_root}, a {@code tt-smi} script, and repositories whose tests
 * have planted faults. Agents run the same code on it as on silicon. It needs only git and bash.
 */
@NullMarked
package dev.ttfleet.cli.lab;

import org.jspecify.annotations.NullMarked;
