# Follows a drop in ResNet's throughput from tt-xla through tt-mlir into tt-metal.
# The hosts need what tt-xla builds with: its toolchain in /opt/ttmlir-toolchain, clang, ccache, CMake, Ninja and Python.
#
#   ttfleet submit tt-xla-resnet.yaml --dry-run     shows the range and how the pin moves
#   ttfleet submit tt-xla-resnet.yaml --wait
kind: bisect
name: resnet-throughput
preset: tt-xla                   # the repository, its build and setup, and its pins

test:
  command: python -m pytest -svv --confcutdir=tests/benchmark tests/benchmark/test_vision.py::test_resnet50
  quiet: true                    # no build beside a benchmark

boards: {type: n150}

bisect:
  good: main~40
  bad: main
  metric:
    pattern: 'Avg. samples per second:\s*\K[0-9.]+'
    # threshold: 540             # without one, each board is calibrated and every step is found
  # revert: a868fa2a9            # a known regression, of any of the repositories
  fixer: claude                  # runs only on hosts with allow_fixer: true; read docs/pins.md first
