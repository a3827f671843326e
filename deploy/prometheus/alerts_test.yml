# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a restart of the coordinator is no alert, but an outage is
    interval: 1m
    input_series:
      - {series: 'up{job="ttfleet",instance="c:7570"}', values: 1 0 1 1 0x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: TtfleetCoordinatorDown, exp_alerts: []}
      - eval_time: 8m
        alertname: TtfleetCoordinatorDown
        exp_alerts:
          - exp_labels: {severity: critical, job: ttfleet, instance: "c:7570"}
            exp_annotations:
              summary: "The coordinator at c:7570 does not answer"

  - name: a host that left is an alert, and a retired one is not
    interval: 1m
    input_series:
      - {series: 'ttfleet_host_up{host="alpha"}', values: 1 1 0x20}
      - {series: 'ttfleet_host_up{host="retired"}', values: 0x22}
    alert_rule_test:
      - {eval_time: 4m, alertname: TtfleetHostOffline, exp_alerts: []}
      - eval_time: 10m
        alertname: TtfleetHostOffline
        exp_alerts:
          - exp_labels: {severity: warning, host: alpha}
            exp_annotations:
              summary: "The agent on alpha is not connected"

  - name: a quarantine is an alert
    interval: 1m
    input_series:
      - {series: 'ttfleet_board_state{board="b1",host="alpha",state="quarantined"}', values: 1x5}
      - {series: 'ttfleet_board_state{board="b2",host="alpha",state="busy"}', values: 1x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: TtfleetBoardQuarantined
        exp_alerts:
          - exp_labels: {severity: warning, board: b1, host: alpha, state: quarantined}
            exp_annotations:
              summary: "Board b1 on alpha is quarantined; ttfleet boards says why"

  - name: a board that waits for its reset is an alert, and one that works between resets is not
    interval: 1m
    input_series:
      - {series: 'ttfleet_board_state{board="b1",host="alpha",state="resetting"}', values: 1x60}
      - {series: 'ttfleet_board_busy_seconds_total{board="b1",host="alpha"}', values: 9x60}
      - {series: 'ttfleet_board_state{board="b2",host="alpha",state="resetting"}', values: 1x60}
      - {series: 'ttfleet_board_busy_seconds_total{board="b2",host="alpha"}', values: 0+5x60}
    alert_rule_test:
      - {eval_time: 20m, alertname: TtfleetBoardAwaitsReset, exp_alerts: []}
      - eval_time: 40m
        alertname: TtfleetBoardAwaitsReset
        exp_alerts:
          - exp_labels: {severity: warning, board: b1, host: alpha, state: resetting}
            exp_annotations:
              summary: "Board b1 on alpha has long been waiting for its reset; ttfleet boards says for whom"

  - name: one failed reset is no alert, but three are
    interval: 1m
    input_series:
      - {series: 'ttfleet_board_resets_total{board="b1",host="alpha",outcome="failed"}', values: 0x10 1x10 3x10}
      - {series: 'ttfleet_board_resets_total{board="b1",host="alpha",outcome="ok"}', values: 0+1x32}
    alert_rule_test:
      - {eval_time: 15m, alertname: TtfleetResetsFailing, exp_alerts: []}
      - eval_time: 30m
        alertname: TtfleetResetsFailing
        exp_alerts:
          - exp_labels: {severity: warning, board: b1, host: alpha, outcome: failed}
            exp_annotations:
              summary: "Resets of board b1 on alpha keep failing"

  - name: heat is an alert once it lasts
    interval: 1m
    input_series:
      - {series: 'ttfleet_board_temperature_celsius{board="b1",host="alpha"}', values: 60 90 60 60 88x10}
    alert_rule_test:
      - {eval_time: 7m, alertname: TtfleetBoardHot, exp_alerts: []}
      - eval_time: 12m
        alertname: TtfleetBoardHot
        exp_alerts:
          - exp_labels: {severity: warning, board: b1, host: alpha}
            exp_annotations:
              summary: "Board b1 on alpha is at 88 °C"

  - name: a job that does not start is an alert after an hour
    interval: 1m
    input_series:
      - {series: 'ttfleet_queue_oldest_seconds', values: 0+60x70}
    alert_rule_test:
      - {eval_time: 59m, alertname: TtfleetJobWaiting, exp_alerts: []}
      - eval_time: 62m
        alertname: TtfleetJobWaiting
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A job has not started within an hour; ttfleet jobs says why"

  - name: an outbox that stays full is an alert, seen from either side
    interval: 1m
    input_series:
      - {series: 'ttfleet_host_outbox_results{host="alpha"}', values: 500x20}
      - {series: 'ttfleet_agent_outbox_results{instance="beta:7572"}', values: 500x20}
      - {series: 'ttfleet_host_outbox_results{host="gamma"}', values: 500 2x19}
    alert_rule_test:
      - {eval_time: 5m, alertname: TtfleetOutboxBacklog, exp_alerts: []}
      - eval_time: 15m
        alertname: TtfleetOutboxBacklog
        exp_alerts:
          - exp_labels: {severity: warning, host: alpha}
            exp_annotations:
              summary: "Results are piling up on alpha"
          - exp_labels: {severity: warning, instance: "beta:7572"}
            exp_annotations:
              summary: "Results are piling up on beta:7572"
