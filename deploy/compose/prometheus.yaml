global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - ../prometheus/alerts.yaml

scrape_configs:
  - job_name: evalproc
    dns_sd_configs:  # a service's name resolves to every replica
      - names: [receiver, worker]
        type: A
        port: 14318
        refresh_interval: 10s
