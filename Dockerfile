FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/webextract \
    && /opt/webextract/bin/pip install --no-cache-dir --constraint requirements.lock '.[browser]'

FROM python:3.11-slim-bookworm
# PostgreSQL's client is for webextract backup and restore. Its version must not be older than the server's.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-dejavu-core postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/webextract /opt/webextract
ENV PATH=/opt/webextract/bin:$PATH \
    DJANGO_SETTINGS_MODULE=webextract.settings \
    HF_HOME=/opt/webextract/models
# The kernels and the sentence encoder are part of the image, so that an upgrade replaces them.
RUN NUMBA_CACHE_DIR=/opt/webextract/kernels webextract compile \
    && python -c 'from extraction.labels.matching.encoder import Encoder; Encoder()' \
    && chmod -R a+rX /opt/webextract/kernels /opt/webextract/models \
    && useradd --create-home webextract
USER webextract
WORKDIR /home/webextract
# numba reads only a cache that it can also write to.
ENV NUMBA_CACHE_DIR=/tmp/kernels
ENTRYPOINT ["sh", "-c", "cp -R /opt/webextract/kernels /tmp/ && exec \"$@\"", "sh"]
# Without accounts this listens on the container's own loopback. docker-compose.yml runs the whole stack.
CMD ["webextract"]
