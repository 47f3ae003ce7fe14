# Critical: players cannot play. Warning: play is worse, or one more fault would stop it.
groups:
  - name: tickwire
    rules:
      - alert: TickwireServiceDown
        expr: |
          max by (job) (up{job=~"gateway|simulation"}) == 0
            or absent(up{job="gateway"}) or absent(up{job="simulation"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No {{ $labels.job }} is running"

      - alert: TickwireInstanceDown
        expr: up{job=~"gateway|simulation"} == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: TickwireNatsAway
        expr: tickwire_nats_connected == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach NATS"

      - alert: TickwirePlayersTurnedAway
        expr: sum(rate(tickwire_gateway_closures_total{reason="unavailable"}[1m])) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Players are refused for want of a simulation, or of room on one or on a gateway

      - alert: TickwireStoreFailing
        expr: rate(tickwire_nats_store_failures_total[1m]) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "JetStream keeps failing {{ $labels.instance }}, which needs it to open and to keep rooms"

      - alert: TickwireCheckpointsFailing
        expr: rate(tickwire_simulation_checkpoint_failures_total[1m]) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "A crash of {{ $labels.instance }} would roll a room far back"

      - alert: TickwireCheckpointUnreadable
        expr: increase(tickwire_simulation_checkpoints_unreadable_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} could not restore a room; its log says why"

      # Half of a tick at 60 Hz.
      - alert: TickwireSlowTicks
        expr: histogram_quantile(0.99, rate(tickwire_simulation_tick_duration_seconds_bucket[2m])) > 0.008
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "One tick in a hundred takes over 8 ms on {{ $labels.instance }}"

      - alert: TickwireTicksDropped
        expr: increase(tickwire_simulation_ticks_dropped_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} stalled for too long to catch up"

      # A few slow clients are normal.
      - alert: TickwireSnapshotsSkipped
        expr: |
          rate(tickwire_gateway_snapshots_skipped_total[2m])
            / (rate(tickwire_gateway_snapshots_skipped_total[2m]) + rate(tickwire_gateway_snapshots_sent_total[2m]))
            > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Clients of {{ $labels.instance }} miss over a tenth of their snapshots"
