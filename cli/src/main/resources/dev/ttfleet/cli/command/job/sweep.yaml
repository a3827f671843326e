# Finds the delay that makes a flaky kernel test fail. The kernels need no edits.
# Change the test and the three kernel files to your own, then:
#
#   ttfleet sites sweep.yaml               lists the places that will be delayed
#   ttfleet submit sweep.yaml --dry-run    checks the file and counts the points
#   ttfleet submit sweep.yaml --wait       runs it on the fleet; --local runs it on this host
kind: sweep
name: flaky-op

source:
  repo: .                        # a URL, or a path on the coordinator; a relative one starts at this file
  ref: HEAD                      # frozen to a commit when you submit, so commit your changes first
  # path: /home/me/tt-metal      # in place of repo, ref and build: a tree already built on the hosts

setup: source python_env/bin/activate      # runs in the same shell, before the test

build:                           # once on each host; holds no board
  command: ./build_metal.sh && ./create_venv.sh
  timeout: 60m

test:
  command: pytest "tests/test_op.py::test_flaky"
  runs: 10                       # for each point, in slow dispatch
  timeout: 120s                  # the longest wait for the next verdict; past it the run is a hang

boards:
  arch: wormhole                 # or blackhole
  # max: 16

sweep:
  counts: 0-100                  # NOPs at each site; also 1-8,16,32
  delays: auto                   # live (set in L1, with no compile for each point), compiled, or auto for both
  max_hangs: 8                   # once this many counts of a site hung, the higher ones are skipped
  # stop: first-finding
  # escalate: [coarse, pairs]    # tried in turn while nothing has reproduced

  actors:                        # paths from the tree's root; leave this out to sweep every kernel that the test runs
    unpack: {file: kernels/compute.cpp}
    math:   {file: kernels/compute.cpp}
    pack:   {file: kernels/compute.cpp}
    reader: {file: kernels/reader.cpp}
    writer: {file: kernels/writer.cpp}
    # mcast_receiver: {role: reader, file: kernels/receiver.cpp}

  # Where ttfleet sites finds the headers before the test has ever run. A sweep finds them by itself.
  include_dirs: [ttnn, ttnn/cpp, tt_metal/hw/inc, tt_metal/include]

  # sites:
  #   keep: [start, "cb_*"]      # patterns over ACTOR:FILE:FUNCTION:CALL
  #   drop: [cfg_reg_rmw_tensix]
  #   add: [{actor: math, file: kernels/compute.cpp, line: 2}]
  # vocabulary: {my_barrier: dataflow}     # more calls that synchronise
  # fillers: [tti_nop, risc_nop]           # also sfpnop, unpacr0, unpacr1, all
  # placements: [after, before]
