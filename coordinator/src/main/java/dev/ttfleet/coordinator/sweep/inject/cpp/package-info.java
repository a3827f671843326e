/** Reads C++ that has not been preprocessed, and keeps its byte offsets. */
@NullMarked
package dev.ttfleet.coordinator.sweep.inject.cpp;

import org.jspecify.annotations.NullMarked;
