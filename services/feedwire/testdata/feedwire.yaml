public_url: https://feeds.example.org
schedule:
  mode: manual
  min: 15m
network:
  concurrency: 2
  hosts:
    slow.example: {spacing: 1m}
feeds:
  - id: blog
    url: https://blog.example.org/feed.xml
    project: company
    every: hourly
    allow_http: true
accounts:
  - id: toots
    type: mastodon
    url: https://mastodon.example
    token: "${TOKEN}"
    spacing: 5m
automations:
  - id: announce
    feeds: [blog]
    accounts: [toots]
    filter: '"go" in categories'
    template: "Neu im Café: {{.title}} {{.url}}"
    events: [new, updated]
    max_per_check: 20
outputs:
  - id: best-of
    projects: [company]
    title: Café highlights
    limit: 1500
    include:
      - {feed: blog, item: "https://blog.example.org/42"}
