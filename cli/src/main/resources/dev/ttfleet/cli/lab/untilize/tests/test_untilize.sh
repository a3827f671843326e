#!/usr/bin/env bash
# A simulated test of the untilize op. It reads the kernels as the agent left them, and fails where a fault is planted.
source "$SIMULATED_HOST/device.sh"

[[ -e build/libttnn.so ]] || { echo "ModuleNotFoundError: No module named 'ttnn'" && exit 127; }
open_device
compile_kernels kernels/compute.cpp kernels/reader.cpp kernels/writer.cpp

# The race: pack reads a half-written tile when math is 5 or 6 NOPs late after it gets the destination register.
if delayed math 1 5 6 && chance 90; then mismatch; fi
# The hang: a credit is lost when the reader is 8 NOPs late after it reserves space.
if delayed reader 1 8 8; then hang; fi

echo "test_untilize_wide PASSED"
