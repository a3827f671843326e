# Reads "watch PID", "term PID" and "kill PID", for process groups. The end of the input means that the agent is gone.
# $1 starts the environment entry of every process that this agent started.
trap '' HUP INT TERM
declare -A groups
while read -r verb pid; do
  case $verb in
    watch) groups[$pid]=1 ;;
    term) kill -TERM -- "-$pid" ;;
    kill) kill -KILL -- "-$pid"; unset "groups[$pid]" ;;
  esac
done
for pid in "${!groups[@]}"; do kill -KILL -- "-$pid"; done
# Some have left their group, and one may fork while the others are being killed.
for _ in 1 2 3; do
  for file in $(grep -lsz -- "^$1" /proc/[0-9]*/environ); do kill -KILL "${file//[^0-9]/}"; done
done
