# The agent on one machine, with PostgreSQL and Redis. docs/deploying.md says what `.env` must hold.
name: weather

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]

x-app: &app
  <<: *service
  image: weather-agent
  pull_policy: never
  network_mode: service:network
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  init: true

x-dapr: &dapr
  <<: *service
  image: docker.io/daprio/dapr:1.17.21

services:
  # The apps and their sidecars share this container's network, as in a pod. So they talk over loopback,
  # and any of them can restart without cutting off the others.
  network:
    <<: *service
    image: registry.k8s.io/pause:3.10
    ports: ["${WEATHER_HOST:-127.0.0.1}:${WEATHER_PORT:-8750}:8750"]

  agent:
    <<: *app
    build: .
    env_file: .env
    environment:
      WEATHER_API_KEYS: ${WEATHER_API_KEYS:?write user:key in .env}
      WEATHER_HOST: 0.0.0.0
      WEATHER_PORT: 8750
      WEATHER_DATA_DIR: /tmp/weather
      APP_PORT: 7000
      DAPR_HTTP_PORT: 7001
      DAPR_GRPC_PORT: 7002
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8750/healthz')"]
      interval: 10s
      start_period: 60s

  agent-sidecar:
    <<: *dapr
    network_mode: service:network
    command:
      - ./daprd
      - --app-id=weather-agent
      - --app-port=7000
      - --dapr-http-port=7001
      - --dapr-grpc-port=7002
      - --dapr-internal-grpc-port=7003
      - --dapr-listen-addresses=127.0.0.1
      - --enable-metrics=false
      - --log-level=warn
      - --config=/configuration.yaml
      - --resources-path=/components
      - --resources-path=/policies
      - --placement-host-address=placement:50005
      - --scheduler-host-address=scheduler:50006
      # It keeps its API open while the agent accepts the message that it holds. Otherwise it never exits.
      - --dapr-block-shutdown-duration=2s
    environment:
      POSTGRES_URL: postgres://weather:${POSTGRES_PASSWORD}@postgres:5432/weather
      REDIS_HOST: redis:6379
      REDIS_PASSWORD: ${REDIS_PASSWORD}
    volumes:
      - ./deploy/compose/configuration.yaml:/configuration.yaml:ro
      - ./deploy/postgres:/components:ro
      - ./components/resiliency.yaml:/policies/resiliency.yaml:ro
    depends_on:
      # So that it is stopped before the agent is.
      agent: {condition: service_started}
      placement: {condition: service_started}
      scheduler: {condition: service_started}
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  tools:
    <<: *app
    command: [python, -m, weather_tools]
    # It gets only the settings of the weather sources, and so no user's or model's key.
    environment:
      APP_PORT: 7010
      WEATHER_CACHE_SECONDS:
      WEATHER_CONTACT:
      WEATHER_NOMINATIM_URL:
      WEATHER_OPEN_METEO_KEY:
      WEATHER_OPEN_METEO_URL:
      WEATHER_SOURCES:
      WEATHER_UPSTREAM_URL:
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:7010/livez')"]
      interval: 10s
      start_period: 60s

  tools-sidecar:
    <<: *dapr
    network_mode: service:network
    command:
      - ./daprd
      - --app-id=weather-tools
      - --app-port=7010
      - --dapr-http-port=7011
      - --dapr-grpc-port=7012
      - --dapr-internal-grpc-port=7013
      - --dapr-listen-addresses=127.0.0.1
      - --enable-metrics=false
      - --log-level=warn
      - --config=/configuration.yaml
    volumes: ["./deploy/compose/configuration.yaml:/configuration.yaml:ro"]
    depends_on: [tools]

  placement:
    <<: *dapr
    command: [./placement, --port=50005, --enable-metrics=false, --log-level=warn]

  scheduler:
    <<: *dapr
    # A new volume belongs to root.
    user: root
    command:
      - ./scheduler
      - --port=50006
      - --override-broadcast-host-port=scheduler:50006
      - --etcd-data-dir=/data
      - --etcd-compaction-retention=10000
      - --enable-metrics=false
      - --log-level=warn
    volumes: ["scheduler:/data"]

  postgres:
    <<: *service
    image: docker.io/library/postgres:15
    environment:
      POSTGRES_USER: weather
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?write one of letters and digits in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=weather]
      interval: 2s
      start_period: 60s

  redis:
    <<: *service
    image: docker.io/library/redis:7.2
    command: [--appendonly, "yes", --appendfsync, always, --requirepass, "${REDIS_PASSWORD:?write one in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 60s

volumes:
  postgres:
  redis:
  scheduler:
