# The whole pipeline on one machine, with demo traffic and no key:
#   docker compose -f deploy/compose/compose.yaml up --build
# Grafana is then at http://localhost:3000. Nothing here authenticates, so every port stays on loopback.
name: evalproc

x-evalproc: &evalproc
  build: ../..
  volumes:
    - ./evalproc:/etc/evalproc:ro  # the folder, since an editor replaces the file when it saves
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 45s
  restart: unless-stopped
  depends_on: [kafka]  # started is enough: evalproc waits for its queue

services:
  receiver:
    <<: *evalproc
    command: [serve, --role, receiver]

  worker:
    <<: *evalproc
    command: [serve, --role, worker]
    environment: [OPENAI_API_KEY, ANTHROPIC_API_KEY]  # used only by a judge that the config names
    deploy:
      replicas: 2

  demo:
    build: ../..
    command: [demo, --endpoint, "http://collector:4317", --every, "2"]
    init: true
    healthcheck:
      disable: true
    restart: unless-stopped
    depends_on: [collector]

  collector:
    image: otel/opentelemetry-collector-contrib:0.165.0
    command: [--config, /etc/otelcol/collector.yaml, --config, /etc/otelcol/evalproc.yaml]
    environment:
      EVALPROC_ENDPOINT: receiver:14317
    volumes:
      - ./collector.yaml:/etc/otelcol/collector.yaml:ro
      - ../../evalproc/cli/templates/collector.yaml:/etc/otelcol/evalproc.yaml:ro
      - collector:/var/lib/otelcol
    ports:
      - 127.0.0.1:4317:4317
      - 127.0.0.1:4318:4318
    restart: unless-stopped
    depends_on:
      collector-volume: {condition: service_completed_successfully}
      loki: {condition: service_started}
      tempo: {condition: service_started}

  # The Collector's image has no folder for its user, so a new volume belongs to root.
  collector-volume:
    image: busybox:1.37.0
    command: [chown, "10001:10001", /var/lib/otelcol]
    volumes:
      - collector:/var/lib/otelcol
    network_mode: none

  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xms256m -Xmx512m
    volumes:
      - kafka:/var/lib/kafka/data
    restart: unless-stopped

  loki:
    image: grafana/loki:3.7.8
    command: [-config.file=/etc/loki/local-config.yaml, -reporting.enabled=false]  # the image's own config
    volumes:
      - loki:/loki
    restart: unless-stopped

  tempo:
    image: grafana/tempo:2.10.8
    command: [-config.file=/etc/tempo.yaml]
    volumes:
      - ./tempo.yaml:/etc/tempo.yaml:ro
      - tempo:/var/tempo
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.13.4
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.4.12
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor  # a Viewer cannot open a trace in Explore
      GF_SERVER_ENFORCE_DOMAIN: "true"  # keeps out web pages that point their own name at loopback
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/dashboards/overview.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ../grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ../grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ../grafana/dashboards:/var/lib/grafana/dashboards:ro
    ports:
      - 127.0.0.1:3000:3000
    restart: unless-stopped
    depends_on: [loki, tempo, prometheus]

volumes:
  collector:
  kafka:
  loki:
  prometheus:
  tempo:
