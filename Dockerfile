FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/webextract \
    && /opt/webextract/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
# For webextract backup and restore. Its version must not be older than the server's.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/webextract /opt/webextract
RUN useradd --create-home webextract
USER webextract
WORKDIR /home/webextract
ENV PATH=/opt/webextract/bin:$PATH \
    DJANGO_SETTINGS_MODULE=webextract.settings \
    NUMBA_CACHE_DIR=/home/webextract/.cache/numba
RUN webextract compile
# Without accounts this listens on the container's own loopback. docker-compose.yml runs the whole stack.
CMD ["webextract"]
