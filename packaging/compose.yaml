name: netscli
services:
  netscli:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    pull_policy: build
    network_mode: host # ARP, mDNS and capture must be on the real link.
    # No no-new-privileges: it can keep Python's file capability from taking effect.
    cap_drop: [ALL]
    cap_add: [NET_RAW]
    read_only: true
    tmpfs: [/tmp]
    volumes: ["data:/data"]
    environment:
      MCP_AUTH_TOKEN: ${MCP_AUTH_TOKEN:?set it to a long random secret}
      MCP_HOST: ${MCP_HOST:-127.0.0.1}
      MCP_PORT: ${MCP_PORT:-8000}
      # With no value, each is passed on from the shell.
      MCP_ALLOWED_HOSTS:
      MCP_ALLOWED_ORIGINS:
      NETSCLI_MCP_ALLOW_PUBLIC_TARGETS:
      NETSCLI_MCP_ALLOW_TARGETS:
      NETSCLI_MCP_DENY_TARGETS:
    restart: unless-stopped
volumes:
  data:
