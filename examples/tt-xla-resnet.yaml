# Follows a drop in ResNet's throughput from tt-xla through tt-mlir into tt-metal.
# The hosts need what tt-xla builds with: its toolchain in /opt/ttmlir-toolchain, clang, ccache, CMake, Ninja and Python.
#
#   ttfleet submit tt-xla-resnet.yaml --dry-run     shows the range and how the pin moves
#   ttfleet submit tt-xla-resnet.yaml --wait
kind: bisect
name: resnet-throughput
preset: tt-xla                   # the repository, its build and setup, both pins, and tt-forge beside it

test:
  command: python ../tt-forge/benchmark/benchmark.py -p tt-xla -m resnet -bs 8 -df bfloat16 -lp 128
  quiet: true                    # no build beside a benchmark

# source:
#   beside: {tt-forge: {ref: COMMIT}}    # for an old range, a tt-forge of the same age

boards: {type: n150}

bisect:
  good: a6b9d854
  bad: 3ca42547
  metric:
    pattern: 'Sample per second:\s*\K[0-9.]+'
    threshold: 540               # leave it out to calibrate each board
  # revert: a868fa2a9            # a known regression, here one of tt-mlir
  fixer: claude                  # runs only on hosts with allow_fixer: true; read docs/pins.md first
