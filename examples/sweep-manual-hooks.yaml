# Finds the delay that makes a flaky kernel test fail, in kernels that you have put NOP hooks into.
# Change the repository, the test and the three kernel files to your own, then:
#
#   ttfleet submit sweep-manual-hooks.yaml --dry-run     checks the file and counts the points
#   ttfleet submit sweep-manual-hooks.yaml --wait        runs it on the fleet
#   ttfleet submit sweep-manual-hooks.yaml --local       runs it on this host's boards
#
# "ttfleet demo --keep" leaves a checkout with hooked kernels to copy the hooks from.
kind: sweep
name: untilize-wide

source:
  repo: /srv/git/tt-metal        # anything that the coordinator's git can clone
  ref: untilize-nop-hooks        # the branch with your hooks; frozen to a commit when you submit
  # path: /home/me/tt-metal      # in place of repo, ref and build: a tree already built on the hosts; never changed

setup: source python_env/bin/activate      # runs in the same shell, before the test

build:                           # once on each host; holds no board
  command: ./build_metal.sh && ./create_venv.sh
  timeout: 60m

test:
  command: pytest "tests/ttnn/unit_tests/operations/test_untilize.py::test_wide[131072]"
  runs: 10                       # for each point, in one pytest process, in slow dispatch
  timeout: 120s                  # the longest wait for the next verdict; past it the run is a hang

boards:                          # all optional
  arch: wormhole
  max: 16

sweep:
  counts: 0-100                  # also 1-8,16,32; count 0 is each board's baseline
  max_hangs: 8                   # once this many counts of a position hung, the higher ones are skipped
  hooks: manual
  # ttfleet rewrites the #define lines of each actor's file:
  #   unpack, math, pack   NOP_COUNT, NOP_THREAD (0, 1, 2), NOP_POS
  #   reader               R_NOP_COUNT, R_NOP_POS
  #   writer               W_NOP_COUNT, W_NOP_POS
  # The names of positions are yours. A position's index in its list is the value of the _POS define.
  actors:
    unpack: {file: kernels/compute.cpp, positions: [start, after_wait_front]}
    math:   {file: kernels/compute.cpp, positions: [start, after_dest_wait]}
    pack:   {file: kernels/compute.cpp, positions: [start, after_math_done]}
    reader: {file: kernels/reader.cpp,  positions: [start, after_reserve]}
    writer: {file: kernels/writer.cpp,  positions: [start, after_wait_front]}
