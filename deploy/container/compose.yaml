# The coordinator, Prometheus and Grafana on one Linux machine. docs/deploy.md has the steps.
#
# All use the host's network. The coordinator and its agents connect in both directions, and a published port would
# bypass the host's firewall, which is all that guards the cluster's port.
name: ttfleet

services:
  coordinator:
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    command: ["--advertise", "${TTFLEET_ADVERTISE:?set it in .env to the address at which agents reach this machine}"]
    environment:
      TTFLEET_WEBHOOK: ${TTFLEET_WEBHOOK:-}
    network_mode: host
    # Something must reap the processes that git leaves.
    init: true
    stop_grace_period: 1m
    restart: unless-stopped
    volumes:
      - data:/var/lib/ttfleet
      - home:/var/lib/ttfleet-home

  # Hands Prometheus the CA's certificate, and none of the tokens and keys that lie beside it.
  ca:
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    entrypoint: ["install", "-m", "644", "/var/lib/ttfleet/ca.pem", "/var/lib/ttfleet-ca/ca.pem"]
    network_mode: none
    healthcheck:
      disable: true
    depends_on:
      coordinator:
        condition: service_healthy
    volumes:
      - data:/var/lib/ttfleet:ro
      - ca:/var/lib/ttfleet-ca

  prometheus:
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    network_mode: host
    restart: unless-stopped
    depends_on:
      ca:
        condition: service_completed_successfully
    volumes:
      - ../prometheus/prometheus-https.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - ca:/etc/prometheus/ttfleet:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env; there is no default}
      # Grafana speaks plain HTTP, so it stays on loopback unless you say otherwise.
      GF_SERVER_HTTP_ADDR: ${GRAFANA_ADDRESS:-127.0.0.1}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    network_mode: host
    restart: unless-stopped
    depends_on: [prometheus]
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/var/lib/grafana/dashboards/ttfleet:ro
      - grafana:/var/lib/grafana

volumes:
  data:
  home:
  ca:
  prometheus:
  grafana:
