# WebExtract for a team, on Celery, Redis and PostgreSQL. docs/deployment.md says how to start it.

x-webextract: &webextract
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  # Chromium does not start unless it can write to its user's home.
  tmpfs: [/tmp, "/home/webextract:mode=1777"]
  cap_drop: [ALL]
  environment:
    WEBEXTRACT_URL: ${WEBEXTRACT_URL:?put it in .env}
    WEBEXTRACT_SECRET_KEY: ${WEBEXTRACT_SECRET_KEY:?put it in .env}
    WEBEXTRACT_DATABASE_URL: postgresql://webextract:${POSTGRES_PASSWORD:?put it in .env}@postgres/webextract
    WEBEXTRACT_BROKER_URL: redis://redis:6379/0
  # For any other WEBEXTRACT_* setting.
  env_file: [.env]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker-check: &worker-check
  test: ["CMD-SHELL", "celery --app webextract inspect ping --timeout 10 --destination celery@$$(hostname)"]
  interval: 60s
  timeout: 30s
  start_period: 180s

services:
  migrate:
    <<: *webextract
    command: django-admin migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *webextract
    command: webextract serve --host 0.0.0.0 --port 8000
    # For the proxy that speaks TLS. With an https address, nothing else may reach this port.
    ports: ["${WEBEXTRACT_PUBLISH:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health?only=database')"]
      interval: 15s
      start_period: 60s

  fetch:
    <<: *webextract
    command: celery --app webextract worker --queues fetch --concurrency 8
    # Chromium's sandbox makes a user namespace, which Docker's default filter forbids.
    security_opt: ["seccomp=unconfined"]
    healthcheck: *worker-check

  learn:
    <<: *webextract
    command: celery --app webextract worker --queues learn --concurrency 3
    healthcheck: *worker-check

  beat:
    <<: *webextract
    command: celery --app webextract beat
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://web:8000/health?only=sweeper')"]
      interval: 60s
      start_period: 180s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: webextract
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "webextract"]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    # It needs no volume: the job table is the truth, and the sweeper sends lost messages again.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 3s
      retries: 20

volumes:
  database:
