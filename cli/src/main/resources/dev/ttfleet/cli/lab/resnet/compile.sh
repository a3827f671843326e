uses=$(<runtime/scatter.cpp) has=$(<third_party/tt-metal/src/tt-metal/api)
if [[ $uses != "$has" ]]; then
  echo "$PWD/runtime/scatter.cpp:21:10: error: written for API $uses, but tt-metal has $has"
  exit 1
fi
