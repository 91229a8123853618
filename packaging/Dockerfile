# From the top of the checkout: docker build -f packaging/Dockerfile -t netscli-local .
FROM debian:12-slim AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates libcap2-bin libpcap0.8 python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY netscli netscli
RUN python3 -m venv --copies /opt/netscli && /opt/netscli/bin/pip install --no-cache-dir ".[all]"

FROM base
COPY --from=build /opt/netscli /opt/netscli
# --cap-add alone gives a user who is not root nothing: the program's file must ask for it.
RUN setcap cap_net_raw+ep /opt/netscli/bin/python3 \
    && find / -xdev -type f -perm /6000 -exec chmod a-s {} + \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home netscli \
    && install -d -o netscli -g netscli -m 700 /data
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV XDG_CONFIG_HOME=/data XDG_DATA_HOME=/data MCP_TRANSPORT=http MCP_HOST=127.0.0.1 MCP_PORT=8000
COPY packaging/healthcheck.py /opt/healthcheck.py
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["python3", "/opt/healthcheck.py"]
ENTRYPOINT ["/opt/netscli/bin/python3", "-P", "-m", "netscli"]
CMD ["serve"]
