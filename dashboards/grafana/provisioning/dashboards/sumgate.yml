apiVersion: 1
providers:
  - name: sumgate
    type: file
    options:
      path: /etc/grafana/dashboards
