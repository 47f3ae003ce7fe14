# docker compose up                        serves the arena at http://127.0.0.1:8080/
# docker compose --profile monitoring up   adds Prometheus at http://127.0.0.1:9090/
#
# Settings, from the environment or a .env file:
#   NATS_PASSWORD     letters and digits, since it becomes part of a URL
#   GATEWAY_ADDRESS   where the gateway is published; 0.0.0.0:8080 lets other machines in
#   TICKWIRE_SECRET   makes joining need a token; TICKWIRE_SECOND_SECRET is accepted too, while changing over
#   TICKWIRE_ISSUER, TICKWIRE_AUDIENCE, TICKWIRE_JWKS   accept the tokens of a sign-in service
#   TICKWIRE_HOST_SECRET    signs the tokens of hosts, which are never on the gateway's loopback here
#   TICKWIRE_TRUSTED_PROXY  behind a proxy on this machine, Docker's networks: 172.16.0.0/12,192.168.0.0/16
#   TICKWIRE_ALLOW_ORIGIN   the sites whose pages may connect, with commas between

x-nats-url: &nats-url nats://tickwire:${NATS_PASSWORD:-development}@nats:4222

x-tickwire: &tickwire
  build:
    context: .
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  # Time to hand rooms over and to finish the games' background work.
  stop_grace_period: 15s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-simulation: &simulation
  <<: *tickwire
  command: [simulation]
  environment:
    TICKWIRE_NATS: *nats-url
    TICKWIRE_PORT: "8081"
  depends_on:
    nats: { condition: service_healthy }

services:
  nats:
    image: nats:2.11-alpine
    command: [nats-server, --config, /etc/nats/tickwire.conf]
    environment:
      # The server parses the value. Without the inner quotes, one that starts with a digit is a bad number.
      NATS_PASSWORD: '"${NATS_PASSWORD:-development}"'
    volumes:
      - ./docker/nats.conf:/etc/nats/tickwire.conf:ro
      - nats:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      timeout: 3s
      start_period: 30s
    restart: unless-stopped

  simulation-1: *simulation
  simulation-2: *simulation

  gateway:
    <<: *tickwire
    command: [gateway]
    environment:
      TICKWIRE_NATS: *nats-url
      TICKWIRE_ADMIN_PORT: "8081"
      TICKWIRE_SECRET: "${TICKWIRE_SECRET:-}"
      TICKWIRE_SECOND_SECRET: "${TICKWIRE_SECOND_SECRET:-}"
      TICKWIRE_ISSUER: "${TICKWIRE_ISSUER:-}"
      TICKWIRE_AUDIENCE: "${TICKWIRE_AUDIENCE:-}"
      TICKWIRE_JWKS: "${TICKWIRE_JWKS:-}"
      TICKWIRE_HOST_SECRET: "${TICKWIRE_HOST_SECRET:-}"
      TICKWIRE_TRUSTED_PROXY: "${TICKWIRE_TRUSTED_PROXY:-}"
      TICKWIRE_ALLOW_ORIGIN: "${TICKWIRE_ALLOW_ORIGIN:-}"
    ports:
      - "${GATEWAY_ADDRESS:-127.0.0.1:8080}:8080"
    depends_on:
      simulation-1: { condition: service_healthy }
      simulation-2: { condition: service_healthy }

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    volumes:
      - ./docker/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports:
      - "127.0.0.1:9090:9090"
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s
      timeout: 3s
      start_period: 30s
    restart: unless-stopped

volumes:
  nats:
  prometheus:
