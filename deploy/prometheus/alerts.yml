groups:
  - name: ttfleet
    rules:
      - alert: TtfleetCoordinatorDown
        expr: up{job="ttfleet"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The coordinator at {{ $labels.instance }} does not answer"

      # Only a guest is ever forgotten, so a host that has been away for a day counts as retired.
      - alert: TtfleetHostOffline
        expr: ttfleet_host_up == 0 and max_over_time(ttfleet_host_up[1d]) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The agent on {{ $labels.host }} is not connected"

      - alert: TtfleetBoardQuarantined
        expr: ttfleet_board_state{state="quarantined"} == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Board {{ $labels.board }} on {{ $labels.host }} is quarantined; ttfleet boards says why"

      # Under a sweep that hangs often, a board is resetting at most scrapes and yet at work.
      - alert: TtfleetBoardAwaitsReset
        expr: ttfleet_board_state{state="resetting"} == 1 and ignoring(state) increase(ttfleet_board_busy_seconds_total[30m]) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Board {{ $labels.board }} on {{ $labels.host }} has long been waiting for its reset; ttfleet boards says for whom"

      - alert: TtfleetResetsFailing
        expr: increase(ttfleet_board_resets_total{outcome="failed"}[1h]) > 2.5
        labels: {severity: warning}
        annotations:
          summary: "Resets of board {{ $labels.board }} on {{ $labels.host }} keep failing"

      - alert: TtfleetBoardHot
        expr: ttfleet_board_temperature_celsius > 85
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Board {{ $labels.board }} on {{ $labels.host }} is at {{ $value }} °C"

      - alert: TtfleetJobWaiting
        expr: ttfleet_queue_oldest_seconds > 3600
        labels: {severity: warning}
        annotations:
          summary: "A job has not started within an hour; ttfleet jobs says why"

      - alert: TtfleetOutboxBacklog
        expr: ttfleet_host_outbox_results > 100 or ttfleet_agent_outbox_results > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Results are piling up on {{ or $labels.host $labels.instance }}"
