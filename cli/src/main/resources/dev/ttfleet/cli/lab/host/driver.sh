# The simulated driver, as tt-smi and tests see it. Functions take a board's PCI address. They answer in variables and
# use builtins where they can, because a sweep runs them thousands of times.
root=$SIMULATED_HOST/root

# Sets node, and attributes to the board's folder in sysfs.
find_node() {
  for attributes in "$root/sys/devices/pci0000:00/$1"/tenstorrent/*; do node=${attributes##*!}; done
}

# Sets holder, and succeeds if that process is alive. Also does what find_node does.
find_holder() {
  local stat
  find_node "$1"
  read -r holder <"$root/proc/driver/tenstorrent/$node/pids" &&
    { read -r stat <"/proc/$holder/stat"; } 2>/dev/null && [[ ${stat##*) } != Z* ]]
}

# A board's hidden conditions, which sysfs does not show: PCI CONDITION.
is() { [[ -e $SIMULATED_HOST/boards/$1/$2 ]]; }
mark() { : >"$SIMULATED_HOST/boards/$1/$2"; }
unmark() { rm -f "$SIMULATED_HOST/boards/$1/$2"; }

# Records something that would do harm on a real host.
misuse() { echo "$1" >>"$SIMULATED_HOST/misuse.log"; }
