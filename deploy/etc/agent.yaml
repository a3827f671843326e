# The agent's configuration. Every key is optional, and docs/boards.md has them all.
# To set one, remove the # before it. After a change: systemctl restart ttfleet-agent

# By default it is looked for on the service's PATH, which has no user's virtualenv.
#tt_smi: /opt/tenstorrent/bin/tt-smi

# All of a host's cards are reset together by default. "board" is faster, but only for cards without cables.
#reset_groups: board

# A small real test, run on each board after a reset. A wedged board has a heartbeat too, so set one.
#health_check: /opt/tenstorrent/bin/smoke-test

# Boards on Tenstorrent's simulator, for jobs with boards.type: ttsim. They need no card.
#simulators: [{arch: wormhole, path: /opt/ttsim/libttsim_wh.so, count: 4}]

# What a job's boards.labels can ask for.
#labels: {rack: a1}

# For builds and tests: values to set, and names to take from agent.env or agent.secrets.
#env: {CCACHE_DIR: /var/lib/ttfleet-agent-home/ccache}
#pass_env: [HTTPS_PROXY]

#max_builds: 1
#disk_budget: 500G

# How long what runs may go on when the service stops. Past 5m, raise the unit's TimeoutStopSec too.
#drain_timeout: 60s
