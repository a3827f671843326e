# What a simulated test sources in place of tt-metal: a board to open, kernels to compile, and the ways to fail, each
# in the real tools' words. Agents of the simulated lab set SIMULATED_HOST for their tests.
source "$SIMULATED_HOST/driver.sh"

# LEVEL AREA TEXT
metal_log() { printf '%(%F %T)T.%.3s | %-8s | %15s | %s\n' -1 "${EPOCHREALTIME#*[.,]}" "$1" "$2" "$3"; }

throw() {
  metal_log critical Always "TT_THROW: $1 (assert.hpp:104)"
  printf 'RuntimeError: TT_THROW @ llrt.cpp:312: tt::exception\ninfo:\n%s\n' "$1"
  exit 1
}

# Holds the one visible board until the test exits.
open_device() {
  pci=${TT_VISIBLE_DEVICES:-none}
  if [[ ! -d $SIMULATED_HOST/boards/$pci ]]; then
    misuse "a test was shown the boards '$pci'"
    throw "No chips detected in the cluster"
  fi
  if find_holder "$pci"; then
    misuse "a test was started on $pci while process $holder held it"
    metal_log warning UMD "Waiting for lock 'CHIP_IN_USE_0_PCIe' which is currently held by thread TID: $holder, PID: $holder"
    while find_holder "$pci"; do sleep 0.2; done
  fi
  if is "$pci" wedged || is "$pci" off-the-bus; then
    metal_log critical Always "TT_THROW: Device 0: Timeout (10000 ms) waiting for physical cores to finish: 1-1."
    throw "Device 0 init: failed to initialize FW! Try resetting the board."
  fi
  echo $$ >>"$root/proc/driver/tenstorrent/$node/pids"
  trap close_device EXIT
  metal_log info Device "Opening user mode device driver on $pci (simulated)"
  if [[ ! -v TT_METAL_SLOW_DISPATCH_MODE ]]; then metal_log info Metal "Command Queue initialized on Device 0"; fi
}

close_device() {
  : >"$root/proc/driver/tenstorrent/$node/pids"
  if [[ -v jit_stats ]]; then metal_log info BuildKernels "JIT cache stats: $jit_stats"; fi
}

# Reads the kernels' numeric #defines into "defined". A kernel whose text is new to the board's cache is a miss.
declare -A defined
compile_kernels() {
  local file line cached hits=0 cache=${TT_METAL_CACHE:?}/simulated
  local -a text old
  [[ -d $cache ]] || mkdir -p "$cache"
  for file in "$@"; do
    [[ -f $file ]] || throw "Kernel file $file doesn't exist in any of the searched paths!"
    mapfile -t text <"$file"
    for line in "${text[@]}"; do
      if [[ $line == '#error'* ]]; then throw "trisc1 build failed. Log: $file: error: $line"; fi
      if [[ $line == '#define'* && $line =~ ^.define\ +([A-Z_]+)\ +([0-9]+) ]]; then
        defined[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
      fi
    done
    cached=$cache/${file//\//-} old=()
    if [[ -f $cached ]]; then mapfile -t old <"$cached"; fi
    if [[ ${old[*]} == "${text[*]}" ]]; then hits=$((hits + 1)); else printf '%s\n' "${text[@]}" >"$cached"; fi
  done
  local tenths=$(((1000 * hits + $# / 2) / $#))
  jit_stats="$hits/$# hits ($((tenths / 10)).$((tenths % 10))%)"
}

# Whether the manual hooks delay an actor there by that many NOPs: ACTOR POSITION_INDEX LEAST MOST.
delayed() {
  local prefix= threads=(unpack math pack)
  case $1 in
    reader) prefix=R_ ;;
    writer) prefix=W_ ;;
    *) [[ ${threads[${defined[NOP_THREAD]}]} == "$1" ]] || return 1 ;;
  esac
  local position=${defined[${prefix}NOP_POS]} count=${defined[${prefix}NOP_COUNT]}
  ((position == $2 && count >= $3 && count <= $4))
}

# Succeeds that many times in a hundred.
chance() { ((RANDOM % 100 < $1)); }

mismatch() {
  printf '    assert_with_pcc(expected, actual, 0.9999)\nAssertionError: 0.98%02d\n' $((RANDOM % 100))
  exit 1
}

nan() {
  echo "AssertionError: Calculated tensor contains non-finite values"
  exit 1
}

# Leaves the board wedged until it is reset.
hang() {
  mark "$pci" wedged
  throw "Device 0: Timeout (5000 ms) waiting for physical cores to finish: 14-3, 14-2."
}

# As a native poll loop hangs: without a word, and deaf to polite signals.
hang_silently() {
  mark "$pci" wedged
  trap '' INT TERM HUP
  sleep 900
}
