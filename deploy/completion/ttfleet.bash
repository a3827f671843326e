# shellcheck shell=bash
# Loaded at the first Tab. The command prints its own completion, so this file cannot go stale.
eval "$(ttfleet completion bash)"
