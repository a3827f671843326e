# For a Prometheus on the machine of a coordinator that serves HTTPS, as the service and the container do.
# See docs/deploy.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # This one target covers every host and board. The coordinator's own certificate always names 127.0.0.1.
  - job_name: ttfleet
    scheme: https
    tls_config:
      # A copy of ca.pem from the coordinator's data folder. The path starts at this file's folder.
      ca_file: ttfleet/ca.pem
    static_configs:
      - targets: ["127.0.0.1:7570"]
