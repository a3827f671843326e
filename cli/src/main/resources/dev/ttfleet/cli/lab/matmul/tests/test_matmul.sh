#!/usr/bin/env bash
# A simulated test of the matmul op. It fails if what was built has the planted regression.
source "$SIMULATED_HOST/device.sh"

[[ -e build/libttnn.so ]] || { echo "ModuleNotFoundError: No module named 'ttnn'" && exit 127; }
open_device
if grep -q 'FP32_ACCUMULATE 0' build/libttnn.so; then mismatch; fi
echo "test_matmul PASSED"
