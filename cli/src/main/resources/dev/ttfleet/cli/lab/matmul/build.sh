#!/usr/bin/env bash
# Stands in for build_metal.sh. Like a real build, it leaves an absolute path to its own output.
set -e
if grep -q '#error' matmul.cpp; then
  echo "matmul.cpp:2:2: error: no member named 'scatter' in namespace 'ttnn'"
  exit 1
fi
mkdir -p build_Release
cp matmul.cpp build_Release/libttnn.so
ln -sfn "$PWD/build_Release" build
echo "Build complete (simulated)"
