#!/usr/bin/env bash
# Lends a Slurm allocation to ttfleet, until its time limit or until it is idle:
#
#   TTFLEET_SERVER=https://lab-head:7570 TTFLEET_TOKEN=$(ttfleet token create slurm --role agent --for 1d) sbatch guest.sbatch
#
# A coordinator with --slurm N:guest.sbatch submits it by itself, and sets both variables. The nodes need ttfleet on PATH.
# Add your partition. Drop --exclusive only where Slurm's cgroup or TT_VISIBLE_DEVICES confines a job to its boards.
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=4:00:00
#SBATCH --no-requeue
#SBATCH --chdir=/tmp
#SBATCH --output=ttfleet-guest-%j.log
set -euo pipefail

# Tests could read the token in the agent's environment.
token=$TTFLEET_TOKEN
unset TTFLEET_TOKEN
# Add --config for the nodes' reset_groups and their owner's reset_command, and --data to keep builds for the next time.
exec ttfleet agent --guest --server "$TTFLEET_SERVER" --leave-when-idle 2m --token-file - <<<"$token"
