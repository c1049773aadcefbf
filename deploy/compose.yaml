# One node: docker compose -f deploy/compose.yaml up -d
# The sign-in link is in: docker compose -f deploy/compose.yaml logs
name: feedwire

services:
  feedwire:
    build: {context: .., dockerfile: deploy/Dockerfile}
    image: feedwire
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:4222:4222
    volumes:
      - data:/data
      # To use a configuration file, mount it and set FEEDWIRE_CONFIG:
      # - ./feedwire.yaml:/etc/feedwire.yaml:ro

volumes:
  data:
