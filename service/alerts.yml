# Alert rules for Prometheus. Name this file under `rule_files`.
groups:
  - name: clock-solitaire
    rules:
      - alert: ClockServiceDown
        expr: absent(clock_store_up)
        for: 1m
        annotations:
          summary: No process of the service answers Prometheus, so it is down or out of reach.
      - alert: ClockStoreDown
        expr: clock_store_up == 0
        for: 1m
        annotations:
          summary: Redis does not answer, so no game can be played.
      - alert: ClockStoreFailing
        expr: rate(clock_store_errors_total{kind="unavailable"}[2m]) > 0
        for: 5m
        annotations:
          summary: Requests get 503. Redis may be full, slow, or waiting for a replica.
      - alert: ClockRecordUnreadable
        expr: increase(clock_store_errors_total{kind="unreadable"}[10m]) > 0
        annotations:
          summary: A stored record is damaged, or comes from a newer release.
      - alert: ClockNoReplica
        expr: increase(clock_store_unreplicated_changes_total[2m]) > 0
        for: 5m
        annotations:
          summary: Changes are made with no replica, so a failover would lose them.
      - alert: ClockKeysEvicted
        expr: delta(clock_store_evicted_keys[10m]) > 0
        annotations:
          summary: Redis has evicted keys, so games or players are lost.
