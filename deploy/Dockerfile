# From the repository's root: docker build -f deploy/Dockerfile -t feedwire .
FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY services services
COPY shared shared
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/feedwire/feedwire/shared/version.release=$VERSION" \
        -o /feedwire ./services/feedwire \
    && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /feedwire /usr/local/bin/feedwire
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV PATH=/usr/local/bin TMPDIR=/data FEEDWIRE_DATA=/data FEEDWIRE_LISTEN=0.0.0.0:8080 FEEDWIRE_NATS_LISTEN=0.0.0.0:4222
VOLUME /data
EXPOSE 8080 4222
ENTRYPOINT ["feedwire"]
CMD ["serve"]
