# Runs a branch and main over several shapes, and lists the tests that pass on one and fail on the other.
# Change the repository, the branch, the build and the tests to your own, then:
#
#   ttfleet submit accessor-shapes.yaml --wait
#   ttfleet submit accessor-shapes.yaml --send --wait    the branch need not be pushed, or even committed
kind: matrix
name: accessor-shapes

source: {repo: /srv/git/tt-lang}
setup: source build/env/activate
build:
  command: ./build.sh

test:
  command: llvm-lit -D shape="$SHAPE" --xunit-xml-output results.xml test/accessors
  runs: 2

matrix:
  refs: [main, accessor-indices]
  axes:
    SHAPE: [1x1, 2x3, 8x8]
    MEMORY: [dram, l1]
  exclude:
    - {SHAPE: 8x8, MEMORY: l1}
  compare: ref
  junit: [results.xml]           # pytest needs no such file
