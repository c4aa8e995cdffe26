# WebExtract on Celery, Redis and PostgreSQL. docs/deployment.md says how to start it.

x-webextract: &webextract
  build: .
  restart: unless-stopped
  environment:
    WEBEXTRACT_DATABASE_URL: postgresql://webextract:${POSTGRES_PASSWORD:?put it in .env}@postgres/webextract
    WEBEXTRACT_BROKER_URL: redis://redis:6379/0
    WEBEXTRACT_ALLOWED_NETWORKS: ${WEBEXTRACT_ALLOWED_NETWORKS:-}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *webextract
    command: django-admin migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *webextract
    # Docker forwards a published port to the container's outer address, so this listens on all of them.
    command: waitress-serve --listen=0.0.0.0:8000 --threads=8 webextract.wsgi:application
    # There are no accounts. Keep 127.0.0.1 here, or anyone on the network can use and delete every project.
    ports: ["127.0.0.1:8000:8000"]

  fetch:
    <<: *webextract
    command: celery --app webextract worker --queues fetch --concurrency 6

  learn:
    <<: *webextract
    command: celery --app webextract worker --queues learn --concurrency 2

  beat:
    <<: *webextract
    command: celery --app webextract beat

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
    # It needs no volume: the job table is the truth, and the sweeper sends lost messages again.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 3s
      retries: 20

volumes:
  database:
