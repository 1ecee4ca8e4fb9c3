ARG BASE=python:3.11.17-slim-bookworm

FROM ${BASE} AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY evalproc evalproc
# With `huggingface` among them, the image also has PyTorch.
ARG EXTRAS=aws,azure,google
RUN python -m venv --without-pip /opt/evalproc
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m pip --python /opt/evalproc/bin/python install --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"
# The default judge's models, so that a container needs no network. --build-arg MODELS=no leaves out their 400 MB.
ARG MODELS=yes
RUN --mount=type=cache,target=/root/.cache/huggingface \
    [ "$MODELS" = no ] || /opt/evalproc/bin/evalproc models pull --to /opt/evalproc/models

FROM ${BASE}
RUN groupadd --gid 10001 evalproc \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /var/lib/evalproc evalproc \
    && install --directory --owner 10001 --group 10001 --mode 0700 /var/lib/evalproc
COPY --from=build /opt/evalproc /opt/evalproc
# These addresses are beyond loopback, so the service starts only once receiver.auth is set.
# A container has one role, so a worker can answer on the receiver's port.
ENV PATH=/opt/evalproc/bin:$PATH \
    EVALPROC_MODELS_DIR=/opt/evalproc/models \
    EVALPROC_RECEIVER__GRPC=0.0.0.0:14317 \
    EVALPROC_RECEIVER__HTTP=0.0.0.0:14318 \
    EVALPROC_WORKER__HTTP=0.0.0.0:14318 \
    EVALPROC_QUEUE__SQLITE__PATH=/var/lib/evalproc/queue.db
# Every command finds an evalproc.yaml that is mounted here.
WORKDIR /etc/evalproc
USER 10001:10001
VOLUME /var/lib/evalproc
EXPOSE 14317 14318
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "from http.client import HTTPConnection; c = HTTPConnection('127.0.0.1:14318'); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["evalproc"]
CMD ["serve"]
