# Kortbord on PostgreSQL and Redis. Copy .env.example to .env first; see docs/reference/deploying.md.
name: kortbord

x-kortbord: &kortbord
  build:
    context: .
    args:
      EXTRA_PACKAGES: ${EXTRA_PACKAGES:-}
      EXTRA_PYTHON_PACKAGES: ${EXTRA_PYTHON_PACKAGES:-}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    # Apart from the URL, so that the password may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    DATABASE_URL: postgres://kortbord@postgres:5432/kortbord
    REDIS_URL: redis://redis:6379/0
    ALLOWED_HOSTS: 127.0.0.1,localhost,${ALLOWED_HOSTS:-} # the health check needs the first
    KORTBORD_BOTS_DIR: /bots
    KORTBORD_DOMAIN: ${KORTBORD_DOMAIN:-}
  volumes:
    - ./bots:/bots:ro
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: kortbord
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as a first start runs a passing server that listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, kortbord]
      interval: 3s
      start_period: 1m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It holds nothing that the database cannot give back, so it saves nothing.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 3s

  migrate:
    <<: *kortbord
    command: [kortbord, manage, migrate, --no-input]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *kortbord
    extends:
      file: docker-compose.web.yml
      service: http${KORTBORD_DOMAIN:+s}
    command: [kortbord, web, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get("http://127.0.0.1:8000/readyz", trust_env=False).raise_for_status()
      interval: 10s
      start_period: 1m

  worker:
    <<: *kortbord
    command: [kortbord, worker]
    healthcheck:
      # This container reaches the database, and its code matches the tables.
      test: [CMD, kortbord, manage, migrate, --check]
      interval: 1m
      start_period: 1m

  beat:
    <<: *kortbord
    command: [kortbord, beat]

  caddy:
    image: caddy:2-alpine
    deploy:
      replicas: 0${KORTBORD_DOMAIN:+1} # one if there is a domain, and otherwise none
    restart: unless-stopped
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      KORTBORD_DOMAIN: ${KORTBORD_DOMAIN:-}
      CADDY_GLOBAL_OPTIONS: ${CADDY_GLOBAL_OPTIONS:-}
      CADDY_UPSTREAM: web:8000
    # Publish on IPv4 only, because Docker would replace an IPv6 client's address with its own.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443", "0.0.0.0:443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  certificates:
  database:
