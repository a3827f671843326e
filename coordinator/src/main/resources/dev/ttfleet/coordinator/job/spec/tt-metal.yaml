source:
  repo: https://github.com/tenstorrent/tt-metal.git
setup: |
  [ ! -f python_env/bin/activate ] || source python_env/bin/activate
  export PYTHONPATH=$PWD${PYTHONPATH:+:$PYTHONPATH}
build:
  # create_venv.sh refuses a folder that exists. The one in a warm build folder may have been made for other requirements.
  command: |
    ./build_metal.sh --enable-ccache || exit
    wanted=$(cat create_venv.sh pyproject.toml tt_metal/python_env/requirements-dev.txt 2>/dev/null | cksum)
    if [ "$wanted" != "$(cat python_env/.installed 2>/dev/null)" ]; then
      rm -rf python_env
      ./create_venv.sh || exit
      echo "$wanted" >python_env/.installed
    fi
  timeout: 3h
bisect:
  pins:
    - submodule: tt_metal/third_party/umd
