source:
  repo: https://github.com/tenstorrent/tt-mlir.git
  metal_root: third_party/tt-metal/src/tt-metal
setup: source env/activate
build:
  command: |
    source env/activate || exit
    cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
      -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DTTMLIR_ENABLE_RUNTIME=ON && cmake --build build
  timeout: 3h
bisect:
  pins:
    - file: third_party/CMakeLists.txt
      variable: TT_METAL_VERSION
      repo: https://github.com/tenstorrent/tt-metal.git
      path: third_party/tt-metal/src/tt-metal
