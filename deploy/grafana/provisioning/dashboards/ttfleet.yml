apiVersion: 1

providers:
  - name: ttfleet
    folder: ttfleet
    type: file
    options:
      path: /var/lib/grafana/dashboards/ttfleet
