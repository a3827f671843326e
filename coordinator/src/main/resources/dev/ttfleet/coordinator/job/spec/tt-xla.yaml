source:
  repo: https://github.com/tenstorrent/tt-xla.git
  metal_root: third_party/tt-mlir/src/tt-mlir/third_party/tt-metal/src/tt-metal
setup: source venv/activate
build:
  # venv/activate installs the requirements only when it makes the virtualenv, and a warm folder has one already.
  command: |
    source venv/activate || exit
    wheel=$(sed -n 's/^torch-xla *@ *//p' python_package/requirements.txt 2>/dev/null)
    if [ -n "$wheel" ] && [ "$wheel" != "$(cat venv/.torch-xla 2>/dev/null)" ]; then
      rm -f venv/.torch-xla
      pip install --force-reinstall "$wheel" || exit
      echo "$wheel" >venv/.torch-xla
    fi
    cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
  timeout: 3h
bisect:
  pins:
    - file: third_party/CMakeLists.txt
      variable: TT_MLIR_VERSION
      repo: https://github.com/tenstorrent/tt-mlir.git
      path: third_party/tt-mlir/src/tt-mlir
    - file: third_party/CMakeLists.txt
      variable: TT_METAL_VERSION
      repo: https://github.com/tenstorrent/tt-metal.git
      path: third_party/tt-metal/src/tt-metal
