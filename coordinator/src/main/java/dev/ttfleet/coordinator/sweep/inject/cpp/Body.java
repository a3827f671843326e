package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.List;
import java.util.Set;

/**
 * What a routine does on one actor.
 *
 * @param uses in text order
 * @param tails the statements after which the routine has nothing left to do
 * @param locals the named lambdas and the methods of local classes, whose bodies are no part of this one
 */
public record Body(List<Use> uses, List<Statement> statements, Set<Statement> tails, List<Routine> locals) {}
