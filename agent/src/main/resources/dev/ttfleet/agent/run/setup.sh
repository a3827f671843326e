# Runs a job's setup, $1, and then its command, $2, in the folder $3 and in the same shell. Whatever the setup does,
# the variables named in $4 are then as they were at the start. $5 is the pytest plugin's folder, or empty.
__ttfleet=("$@")
__ttfleet_set=() __ttfleet_unset=()
for __ttfleet_name in $4; do
  if [ -n "${!__ttfleet_name+set}" ]; then
    __ttfleet_set+=("$__ttfleet_name=${!__ttfleet_name}")
  else
    __ttfleet_unset+=("$__ttfleet_name")
  fi
done
set --
exec {__ttfleet_output}>&1
eval "${__ttfleet[0]}"
__ttfleet_status=$?
[ "$__ttfleet_status" = 0 ] || exit "$__ttfleet_status"
builtin cd -- "${__ttfleet[2]}" || exit
export "${__ttfleet_set[@]}"
unset -v __ttfleet_name ${__ttfleet_unset[@]+"${__ttfleet_unset[@]}"}
if [ -n "${__ttfleet[4]}" ]; then
  export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}${__ttfleet[4]}
  export PYTEST_PLUGINS=${PYTEST_PLUGINS:+$PYTEST_PLUGINS,}ttfleet_pytest
fi
printf '[ttfleet-%s]\n' ready >&"$__ttfleet_output"
exec {__ttfleet_output}>&-
eval "${__ttfleet[1]}"
