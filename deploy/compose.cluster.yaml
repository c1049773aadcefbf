# Three NATS servers, and each service in containers of its own:
#   docker compose -f deploy/compose.cluster.yaml up -d
# Put the six secrets named below into deploy/.env first. Make each with:
#   echo "s$(openssl rand -hex 24)"
name: feedwire-cluster

x-nats: &nats
  image: nats:2.15
  restart: unless-stopped
  environment:
    STORE_DIR: /data
    SERVICES_PASSWORD: ${SERVICES_PASSWORD:?}
    RELAY_PASSWORD: ${RELAY_PASSWORD:?}
    READER_PASSWORD: ${READER_PASSWORD:?}
    ROUTE_PASSWORD: ${ROUTE_PASSWORD:?}
    ROUTES: >-
      ["nats://route:${ROUTE_PASSWORD}@nats-1:6222", "nats://route:${ROUTE_PASSWORD}@nats-2:6222",
      "nats://route:${ROUTE_PASSWORD}@nats-3:6222"]

# Each container has a volume of its own for Badger, which it can rebuild from NATS.
x-feedwire: &feedwire
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  depends_on: [nats-1, nats-2, nats-3]
  environment:
    FEEDWIRE_KEY: ${FEEDWIRE_KEY:?}
    FEEDWIRE_TOKEN: ${FEEDWIRE_TOKEN:?}
    FEEDWIRE_NATS: nats://services:${SERVICES_PASSWORD}@nats-1,nats://services:${SERVICES_PASSWORD}@nats-2,nats://services:${SERVICES_PASSWORD}@nats-3
    FEEDWIRE_NATS_ITEMS: nats://relay:${RELAY_PASSWORD}@nats-1,nats://relay:${RELAY_PASSWORD}@nats-2,nats://relay:${RELAY_PASSWORD}@nats-3

services:
  nats-1:
    <<: *nats
    command: [--config, /etc/cluster.conf, --name, nats-1]
    ports: ["127.0.0.1:4222:4222"]
    volumes: ["./nats/cluster.conf:/etc/cluster.conf:ro", "nats-1:/data"]
  nats-2:
    <<: *nats
    command: [--config, /etc/cluster.conf, --name, nats-2]
    ports: ["127.0.0.1:4223:4222"]
    volumes: ["./nats/cluster.conf:/etc/cluster.conf:ro", "nats-2:/data"]
  nats-3:
    <<: *nats
    command: [--config, /etc/cluster.conf, --name, nats-3]
    ports: ["127.0.0.1:4224:4222"]
    volumes: ["./nats/cluster.conf:/etc/cluster.conf:ro", "nats-3:/data"]

  poller: {<<: *feedwire, command: [serve, --only, poller], scale: 2}
  differ: {<<: *feedwire, command: [serve, --only, differ], scale: 2}
  publisher: {<<: *feedwire, command: [serve, --only, publisher], scale: 2}
  console: {<<: *feedwire, command: [serve, --only, console], ports: ["127.0.0.1:8080:8080"]}
  websub: {<<: *feedwire, command: [serve, --only, websub], ports: ["127.0.0.1:8081:8080"]}
  composer: {<<: *feedwire, command: [serve, --only, composer], ports: ["127.0.0.1:8082:8080"]}

volumes:
  nats-1:
  nats-2:
  nats-3:
