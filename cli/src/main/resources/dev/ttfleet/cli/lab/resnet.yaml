kind: bisect
name: resnet-throughput
source:
  repo: tt-xla                 # relative to this file
build:
  command: ./build.sh
test:
  command: ./benchmark.sh
bisect:
  good: nightly
  bad: main
  metric: {pattern: 'Sample per second:\s*\K[0-9.]+', threshold: 540}
  pins:
    - {file: third_party/CMakeLists.txt, variable: TT_MLIR_VERSION, path: third_party/tt-mlir/src/tt-mlir, repo: %s}
    - {file: third_party/CMakeLists.txt, variable: TT_METAL_VERSION, path: third_party/tt-metal/src/tt-metal, repo: %s}
  fixer:                       # stands in for `fixer: claude`
    command: cp "$TTFLEET_DEPENDENCY/api" runtime/scatter.cpp
