package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;

/**
 * The sections that every job file has, checked and frozen.
 *
 * @param tree at {@code source.ref}, or else at the kind's own ref, or else at the default branch
 * @param needs what each of the job's units needs, before the planner narrows it to a board
 * @param file the whole job file, for errors that point into it
 */
public record JobSpec(String name, Tree tree, Trial trial, Needs needs, BoardFilter boards, Value file) {}
