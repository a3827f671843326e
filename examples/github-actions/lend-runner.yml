# Lends a runner's boards to ttfleet for up to two hours. Copy the step into any job that has them. It needs:
#
#   - a self-hosted Linux runner that has ttfleet installed, and reaches the coordinator directly or through HTTPS_PROXY;
#   - the variable TTFLEET_SERVER, such as https://lab-head:7570;
#   - the secret TTFLEET_AGENT_TOKEN, from "ttfleet token create runners --role agent --for 90d".
#
# Whoever can submit a job to the fleet can then run commands on the runner.
name: Lend a runner

on: workflow_dispatch

permissions: {}

jobs:
  lend:
    runs-on: [self-hosted, linux]
    timeout-minutes: 125
    steps:
      - name: Lend the boards
        shell: bash
        env:
          TMPDIR: ${{ runner.temp }}
          TTFLEET_SERVER: ${{ vars.TTFLEET_SERVER }}
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_AGENT_TOKEN }}
        # Tests could read the token in the agent's environment.
        run: |
          token=$TTFLEET_TOKEN
          unset TTFLEET_TOKEN
          exec ttfleet agent --guest --server "$TTFLEET_SERVER" --for 2h --leave-when-idle 5m --token-file - <<<"$token"
