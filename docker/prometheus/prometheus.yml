global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: gateway
    static_configs:
      - targets: ["gateway:8081"]
  - job_name: simulation
    static_configs:
      - targets: ["simulation-1:8081", "simulation-2:8081"]
