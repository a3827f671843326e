# Run this from the root of a built checkout. It applies delay.patch, runs the test, and takes the patch out again.
#   RUNS=50 bash reproduce.sh          the number of runs
#   TT_VISIBLE_DEVICES=...             the board
#   TT_METAL_SIMULATOR=...             ttsim, in place of a board
# Exits 0 if every run passed, 1 if any failed, hung or drifted, and 2 if the test could not be run.
# shellcheck shell=bash disable=SC2154
set -u
delay_patch=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/delay.patch
root=$PWD
runs=${RUNS:-$default_runs}

for name in "${withheld[@]}"; do
    printenv -- "$name" >/dev/null || {
        echo "Set $name as the job did. Its value may be a secret, so it is not in this script." >&2
        exit 2
    }
done
if [[ -n $simulator && -z ${TT_METAL_SIMULATOR:-} ]]; then
    echo "This was found on ttsim, and its count does not carry over to a card. Set TT_METAL_SIMULATOR." >&2
    exit 2
fi
if [[ -n $commit && $(git rev-parse HEAD 2>/dev/null) != "$commit" ]]; then
    echo "Warning: this is not commit $commit, so the timing may differ." >&2
fi
if [[ -s $delay_patch ]] && ! git apply --whitespace=nowarn --check "$delay_patch"; then
    echo "delay.patch does not apply here; run this from the checkout's root." >&2
    exit 2
fi
scratch=$(mktemp -d)
trap '[[ -e $scratch/applied ]] && git -C "$root" apply --whitespace=nowarn --reverse "$delay_patch"; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

(
    set +u
    export "${variables[@]}"
    eval "$setup" || exit 2
    export "${variables[@]}" TT_METAL_CACHE=$scratch/cache
    if [[ $dispatch == slow ]]; then export TT_METAL_SLOW_DISPATCH_MODE=1; else unset TT_METAL_SLOW_DISPATCH_MODE; fi
    if [[ -d $root/$metal_root/tt_metal ]]; then
        TT_METAL_HOME=$(cd "$root/$metal_root" && pwd)
        export TT_METAL_HOME TT_METAL_RUNTIME_ROOT=$TT_METAL_HOME
        startup=${startup:-900}
    fi
    cd "$root/$test_dir" || exit 2
    if ((${#plugins[@]})); then
        for name in "${!plugins[@]}"; do printf '%s' "${plugins[$name]}" >"$scratch/$name"; done
        export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}$scratch PYTEST_PLUGINS=${PYTEST_PLUGINS:+$PYTEST_PLUGINS,}ttfleet_seeds
        export TTFLEET_PYTEST_TESTS=$tests TTFLEET_OUTPUTS=$scratch/output
    fi
    if [[ -n $drift ]]; then
        bash -c "$prepare" || exit 2
        for name in first undelayed; do
            TT_METAL_CACHE=$scratch/undelayed-cache TTFLEET_OUTPUTS=$scratch/$name bash -c "$test_command" || exit 2
        done
        [[ $(<"$scratch/first") == "$(<"$scratch/undelayed")" ]] || {
            echo "Two runs with no delay have different output, so drift cannot be seen here." >&2
            exit 2
        }
    fi
    if [[ -s $delay_patch ]]; then
        git -C "$root" apply --whitespace=nowarn "$delay_patch" && : >"$scratch/applied" || exit 2
    fi
    bash -c "$prepare" || exit 2

    failed=0
    for ((run = 1; run <= runs; run++)); do
        : >"$scratch/output"
        timeout --foreground --kill-after=5 $((seconds + (run == 1 ? ${startup:-0} : 0))) bash -c "$test_command" 2>&1 | tee "$scratch/log"
        status=${PIPESTATUS[0]}
        if grep -q 'Error importing plugin "ttfleet_seeds' "$scratch/log" && [[ ${PYTEST_PLUGINS:-} == *ttfleet_seeds ]]; then
            echo "Warning: the command replaces PYTHONPATH, so every run has the same seeds." >&2
            PYTEST_PLUGINS=${PYTEST_PLUGINS%ttfleet_seeds} && PYTEST_PLUGINS=${PYTEST_PLUGINS%,} run=$((run - 1))
            continue
        fi
        if ((status >= 125 && status <= 127)); then
            echo "The test could not be run (exit code $status)." >&2
            exit 2
        fi
        if ((status == 0)); then
            [[ -z $drift || $(<"$scratch/output") == "$(<"$scratch/undelayed")" ]] && continue
            echo "Run $run passed, but its output's bits differ from an undelayed run's."
        fi
        failed=$((failed + 1))
        if ((status == 124 || status == 137)) || grep -qE 'Timeout \([0-9]+ ms\) waiting for physical cores|TENSIX TIMED OUT|TIMEOUT: device timeout' "$scratch/log"; then
            echo "Run $run hung; $failed of $run runs failed."
            [[ -n ${TT_METAL_SIMULATOR:-} ]] || echo "Reset the board (tt-smi -r) before you go on."
            exit 1
        fi
    done
    echo "$failed of $runs runs failed."
    ((failed == 0))
)
