FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/webextract \
    && /opt/webextract/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
COPY --from=build /opt/webextract /opt/webextract
RUN useradd --create-home webextract
USER webextract
WORKDIR /home/webextract
ENV PATH=/opt/webextract/bin:$PATH \
    DJANGO_SETTINGS_MODULE=webextract.settings \
    NUMBA_CACHE_DIR=/home/webextract/.cache/numba
# This listens on the container's own loopback. docker-compose.yml gives the commands for a stack.
CMD ["webextract"]
