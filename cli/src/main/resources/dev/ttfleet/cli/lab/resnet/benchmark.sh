#!/usr/bin/env bash
# A simulated benchmark. Its speed is whatever the tt-metal that was built says.
source "$SIMULATED_HOST/device.sh"

open_device
echo "Sample per second: $(<third_party/tt-mlir/src/tt-mlir/third_party/tt-metal/src/tt-metal/speed)"
