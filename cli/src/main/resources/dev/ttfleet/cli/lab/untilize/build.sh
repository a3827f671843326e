#!/usr/bin/env bash
# Stands in for build_metal.sh. Kernels are not built here: the JIT compiles them when a test runs.
set -e
mkdir -p build
echo "built in $PWD" >build/libttnn.so
echo "Build complete (simulated)"
