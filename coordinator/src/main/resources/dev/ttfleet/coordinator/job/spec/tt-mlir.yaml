source:
  repo: https://github.com/tenstorrent/tt-mlir.git
# lit's tests for silicon compile for the board that system_desc.ttsys describes.
setup: |
  source env/activate
  if [ -d build/ttrt ]; then
    export PATH=$PWD/build/ttrt/bin:$PATH PYTHONPATH=$PWD/build/ttrt:$PYTHONPATH
    [ -z "${TTFLEET_PCI:-}" ] || export SYSTEM_DESC_PATH=$TMPDIR/ttrt-artifacts/system_desc.ttsys
  fi
test:
  prepare: |
    [ "${SYSTEM_DESC_PATH:-}" != "$TMPDIR/ttrt-artifacts/system_desc.ttsys" ] ||
      ttrt query --quiet --save-artifacts --artifact-dir "$TMPDIR/ttrt-artifacts"
build:
  # The build installs ttrt in the toolchain's virtualenv, which all commits share, so each tree gets a copy of its own.
  command: |
    source env/activate || exit
    cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
      -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DTTMLIR_ENABLE_RUNTIME=ON -DTTMLIR_ENABLE_STABLEHLO=ON && cmake --build build || exit
    rm -rf build/ttrt
    for wheel in build/tools/ttrt/build/ttrt-*.whl; do
      [ ! -f "$wheel" ] || python -m pip install --no-deps --target build/ttrt "$wheel" || exit
    done
  timeout: 3h
bisect:
  pins:
    - file: third_party/CMakeLists.txt
      variable: TT_METAL_VERSION
      repo: https://github.com/tenstorrent/tt-metal.git
      path: third_party/tt-metal/src/tt-metal
