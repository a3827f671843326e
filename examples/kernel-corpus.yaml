# Compiles each kernel of a corpus three times, and names those whose code differs from run to run.
# A corpus of 101 kernels makes 303 runs, on the hosts' CPUs. Change the repository and the commands to your own, then:
#
#   ttfleet submit kernel-corpus.yaml --dry-run    counts the kernels
#   ttfleet submit kernel-corpus.yaml --wait
kind: matrix
name: kernel-corpus

source: {repo: /srv/git/tt-lang, ref: main}
setup: source build/env/activate
build:
  command: ./build.sh

test:
  command: compile-kernel "$KERNEL" -o out
  runs: 3
  timeout: 5m

boards: none

matrix:
  axes:
    KERNEL: {glob: 'test/kernels/*.mlir'}
  outputs: [out/*.cpp]           # deleted before each run, and hashed after it
  # cpu: one                     # output that still differs on one CPU is no race between threads
  # artefacts: [out/*.cpp]       # for ttfleet artefacts
