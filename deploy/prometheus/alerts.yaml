# Scrape /metrics of every process as the job "feedwire", with the admin token as bearer.
groups:
  - name: feedwire
    rules:
      - alert: FeedwireDown
        expr: up{job="feedwire"} == 0 or feedwire_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is down or not taking work; its log says why"
      - alert: FeedwireFallingBehind
        expr: max(feedwire_feeds_overdue) / max(sum by (instance) (feedwire_feeds)) > 0.1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the feeds are overdue; feedwire status names the hosts
      - alert: FeedwireChecksFailing
        expr: sum(rate(feedwire_checks_total{outcome="failed"}[1h])) / sum(rate(feedwire_checks_total[1h])) > 0.5
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Most checks fail; look at the network, then at feedwire journal
      - alert: FeedwireQueueGrowing
        expr: max by (queue) (min_over_time(feedwire_queue_depth[15m])) > 1000
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.queue }} queue has not drained for 15 minutes"
      - alert: FeedwireAccountPaused
        expr: max(feedwire_accounts_paused) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A network has rejected an account; its posts wait
      - alert: FeedwirePostsNeedAttention
        expr: max by (state) (feedwire_posts{state=~"failed|unsure"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "There are {{ $labels.state }} posts; see feedwire posts --state {{ $labels.state }}"
