kind: sweep
name: untilize-wide
source:
  repo: untilize               # relative to this file
  ref: main
build:
  command: ./build.sh
test:
  command: tests/test_untilize.sh
  runs: 5
sweep:
  counts: 0-10
  hooks: manual
  actors:
    unpack: {file: kernels/compute.cpp, positions: [start, after_wait_front]}
    math:   {file: kernels/compute.cpp, positions: [start, after_dest_wait]}
    pack:   {file: kernels/compute.cpp, positions: [start, after_math_done]}
    reader: {file: kernels/reader.cpp,  positions: [start, after_reserve]}
    writer: {file: kernels/writer.cpp,  positions: [start, after_wait_front]}
