# Sweeps the three threads of one tt-llk test. See docs/sites.md.
kind: sweep
name: llk-datacopy
source:
  repo: https://github.com/tenstorrent/tt-llk.git
  ref: main
build:
  command: >-
    cd tests && python3 -m venv .venv && source .venv/bin/activate && pip install uv &&
    uv pip install --index-strategy unsafe-best-match -r requirements.txt && ./setup_testing_env.sh
  env: {CHIP_ARCH: wormhole}     # or the script runs tt-smi, perhaps beside a running test
setup: source tests/.venv/bin/activate
test:
  dir: tests/python_tests
  # The consumer never compiles, so the producer runs after each point's edits. The agent sets CHIP_ARCH.
  prepare: pytest --compile-producer -x "$CASE"
  command: pytest --compile-consumer "$CASE"
  env:
    # One variant, as "pytest --collect-only -q" names it.
    CASE: "test_eltwise_unary_datacopy.py::test_unary_datacopy[formats:Float16_b->Float16_b-dest_acc:No-num_faces:4-tilize:No-input_dimensions:[64, 64]]"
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
