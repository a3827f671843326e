# For a Prometheus on the coordinator's machine. See docs/metrics.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # This one target covers every host and board.
  - job_name: ttfleet
    static_configs:
      - targets: ["127.0.0.1:7570"]
    # A coordinator with --host speaks HTTPS. Copy ca.pem here from its data folder, and name it as its agents do.
    # scheme: https
    # tls_config: {ca_file: ca.pem}

  # Optional: agents that were started with --metrics 0.0.0.0:7572.
  # - job_name: ttfleet-agent
  #   static_configs:
  #     - targets: ["lab-host-1:7572", "lab-host-2:7572"]
