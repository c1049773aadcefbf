version: "2"

run:
  build-tags: [e2e]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    forbidigo:
      forbid:
        - pattern: '\.RealIP$|^middleware\.(Proxy|RateLimiter)'
          msg: in Echo v4 this trusts headers that any client can forge
    depguard:
      rules:
        poller:
          list-mode: lax
          files: ["**/services/poller/**"]
          allow: [github.com/feedwire/feedwire/services/poller]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: services talk only over NATS}]
        websub:
          list-mode: lax
          files: ["**/services/websub/**"]
          allow: [github.com/feedwire/feedwire/services/websub]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: services talk only over NATS}]
        differ:
          list-mode: lax
          files: ["**/services/differ/**"]
          allow: [github.com/feedwire/feedwire/services/differ]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: services talk only over NATS}]
        publisher:
          list-mode: lax
          files: ["**/services/publisher/**"]
          allow: [github.com/feedwire/feedwire/services/publisher]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: services talk only over NATS}]
        composer:
          list-mode: lax
          files: ["**/services/composer/**"]
          allow: [github.com/feedwire/feedwire/services/composer]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: services talk only over NATS}]
        console:
          list-mode: lax
          files: ["**/services/console/**"]
          allow: [github.com/feedwire/feedwire/services/console]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: services talk only over NATS}]
        shared:
          list-mode: lax
          files: ["**/shared/**"]
          deny: [{pkg: github.com/feedwire/feedwire/services, desc: shared code knows no service}]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
