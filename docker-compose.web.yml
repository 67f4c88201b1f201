# The two ways to reach the service `web`. docker-compose.yml uses `https` if KORTBORD_DOMAIN is set.
services:
  http:
    ports:
      - ${KORTBORD_PUBLISH:-127.0.0.1:8000}:8000

  # Trust every address, because Caddy's is not fixed. This is safe only with no published port.
  https:
    environment:
      KORTBORD_TRUSTED_PROXIES: "*"
