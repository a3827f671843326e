# Sweeps the three threads of one tt-llk test. See docs/sites.md.
kind: sweep
name: llk-datacopy
source:
  repo: https://github.com/tenstorrent/tt-llk.git
  ref: main
build:
  command: cd tests && ./setup_external_testing_env.sh
setup: source "$(git rev-parse --show-toplevel)/tests/.venv/bin/activate"
test:
  dir: tests/python_tests
  # Select one variant of the test. The consumer never compiles, so the producer runs after each point's edits.
  prepare: pytest --compile-producer -x test_eltwise_unary_datacopy.py -k "$VARIANT"
  command: pytest --compile-consumer -x test_eltwise_unary_datacopy.py -k "$VARIANT"
  env: {VARIANT: Float16_b}
  # The harness wipes /tmp/tt-llk-build whenever it compiles, so a host can run only one unit at a time.
  exclusive: tt-llk-build
boards: {arch: wormhole}
sweep:
  counts: 0-100
  include_dirs:
    - tt_llk_wormhole_b0/llk_lib
    - tt_llk_wormhole_b0/common/inc
    - tt_llk_wormhole_b0/common/inc/sfpu
    - common
    - tests/helpers/include
  sites:
    keep: [start, run_kernel, _llk_unpack_A_, _llk_math_dest_section_done_, _llk_pack_dest_section_done_]
  actors:
    unpack: {file: tests/sources/eltwise_unary_datacopy_test.cpp}
    math: {file: tests/sources/eltwise_unary_datacopy_test.cpp}
    pack: {file: tests/sources/eltwise_unary_datacopy_test.cpp}
