/** Reads what tt-metal's JIT and tt-llk's harness compiled: which kernels, from which files, and to what code. */
@NullMarked
package dev.ttfleet.agent.jit;

import org.jspecify.annotations.NullMarked;
