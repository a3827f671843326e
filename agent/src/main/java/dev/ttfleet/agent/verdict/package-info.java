/** Decides what a test's output, exit status and compiled kernels mean. It starts no process. */
@NullMarked
package dev.ttfleet.agent.verdict;

import org.jspecify.annotations.NullMarked;
