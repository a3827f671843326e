# Profiles two modes of a compiler pass over some benchmarks, to pick the default.
# Change the repository, the build and the benchmark to your own, then:
#
#   ttfleet submit barrier-modes.yaml --wait           runs what is committed
#   ttfleet submit barrier-modes.yaml --send --wait    runs your checkout as it stands
kind: matrix
name: barrier-modes

source: {repo: /srv/git/tt-lang, ref: main}
setup: source build/env/activate
build:
  command: ./build.sh

test:
  command: python "benchmarks/$BENCH.py" --use-trid-barriers="$USE_TRID"
  runs: 12                       # of each side; more runs narrow the interval
  timeout: 10m
  # quiet: true                  # no build on the host beside it

boards: {arch: wormhole}

matrix:
  axes:
    USE_TRID: [0, 1]             # global barriers are the base
    BENCH: [add, matmul, reduce]
  compare: USE_TRID
  metrics:
    latency: {pattern: 'latency: ([0-9.]+)', better: lower}
  # margin: 0.5%                 # a change within this is "same"; 1% by default
