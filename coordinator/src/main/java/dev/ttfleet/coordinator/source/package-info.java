/**
 * The coordinator's git mirrors: refs, histories and file contents for planners, and packs for agents. Nothing else in
 * the fleet contacts a git remote.
 */
@NullMarked
package dev.ttfleet.coordinator.source;

import org.jspecify.annotations.NullMarked;
