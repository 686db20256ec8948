FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/hookwright \
 && /opt/hookwright/bin/pip install --no-cache-dir --constraint constraints.txt ".[portable,postgres]"

FROM python:3.11-slim-bookworm
# Hook scripts expect bash, which the image has, and jq. Debian drops old versions, so no pins.
# hadolint ignore=DL3008
RUN apt-get update \
 && apt-get install --yes --no-install-recommends jq libseccomp2 tzdata \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home hookwright \
 && install --directory --owner hookwright --mode 700 /data
COPY --from=build /opt/hookwright /opt/hookwright
ENV PATH=/opt/hookwright/bin:$PATH \
    HOOKWRIGHT_HOST=0.0.0.0 \
    HOOKWRIGHT_PORT=8000 \
    HOOKWRIGHT_PUBLIC_URL=http://localhost:8000 \
    HOOKWRIGHT_DATA_DIR=/data \
    XDG_CACHE_HOME=/data/cache
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
  CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['HOOKWRIGHT_PORT'])); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["hookwright"]
CMD ["serve", "--no-browser"]
