# For `promtool test rules`. Series have one value for each evaluation.
rule_files: [../../docker/prometheus/alerts.yml]
evaluation_interval: 15s

tests:
  - name: one simulation dies at 1m, and the other at 4m
    interval: 15s
    input_series:
      - { series: 'up{job="gateway", instance="g"}', values: 1x24 }
      - { series: 'up{job="simulation", instance="a"}', values: 1x3 0x20 }
      - { series: 'up{job="simulation", instance="b"}', values: 1x15 0x8 }
    alert_rule_test:
      - { alertname: TickwireInstanceDown, eval_time: 1m45s }
      - alertname: TickwireInstanceDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, job: simulation, instance: a }
            exp_annotations: { summary: a does not answer }
      - { alertname: TickwireServiceDown, eval_time: 3m }
      - alertname: TickwireServiceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, job: simulation }
            exp_annotations: { summary: No simulation is running }

  - name: service discovery finds no gateway
    interval: 15s
    input_series:
      - { series: 'up{job="simulation", instance="a"}', values: 1x8 }
    alert_rule_test:
      - alertname: TickwireServiceDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, job: gateway }
            exp_annotations: { summary: No gateway is running }

  - name: a loses NATS for good, b for a moment
    interval: 15s
    input_series:
      - { series: 'tickwire_nats_connected{instance="a"}', values: 1 0 0 0 0 }
      - { series: 'tickwire_nats_connected{instance="b"}', values: 1 1 1 1 0 }
    alert_rule_test:
      - alertname: TickwireNatsAway
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: a cannot reach NATS }

  - name: rooms are full throughout, and the service is unavailable from 5m
    interval: 15s
    input_series:
      - { series: 'tickwire_gateway_closures_total{reason="room_full"}', values: 0+5x40 }
      - { series: 'tickwire_gateway_closures_total{reason="unavailable"}', values: 0x19 1+1x20 }
    alert_rule_test:
      - { alertname: TickwirePlayersTurnedAway, eval_time: 4m }
      - alertname: TickwirePlayersTurnedAway
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Players are refused for want of a simulation, or of room on one or on a gateway

  - name: writes keep failing on a, and one fails on b
    interval: 15s
    input_series:
      - { series: 'tickwire_nats_store_failures_total{instance="a"}', values: 0+15x12 }
      - { series: 'tickwire_nats_store_failures_total{instance="b"}', values: 0x9 1x2 }
      - { series: 'tickwire_simulation_checkpoint_failures_total{instance="a"}', values: 0+15x12 }
      - { series: 'tickwire_simulation_checkpoint_failures_total{instance="b"}', values: 0x9 1x2 }
    alert_rule_test:
      - alertname: TickwireStoreFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              { summary: "JetStream keeps failing a, which needs it to open and to keep rooms" }
      - alertname: TickwireCheckpointsFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: A crash of a would roll a room far back }

  - name: one unreadable checkpoint at 1m
    interval: 15s
    input_series:
      - { series: 'tickwire_simulation_checkpoints_unreadable_total{instance="a"}', values: 0x3 1x28 }
    alert_rule_test:
      - alertname: TickwireCheckpointUnreadable
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: a could not restore a room; its log says why }
      - { alertname: TickwireCheckpointUnreadable, eval_time: 7m }

  - name: 5% of the ticks are slow on a, and 0.5% on b
    interval: 15s
    input_series:
      - {
          series: 'tickwire_simulation_tick_duration_seconds_bucket{instance="a", le="0.008"}',
          values: 0+950x24,
        }
      - {
          series: 'tickwire_simulation_tick_duration_seconds_bucket{instance="a", le="0.016"}',
          values: 0+1000x24,
        }
      - {
          series: 'tickwire_simulation_tick_duration_seconds_bucket{instance="a", le="+Inf"}',
          values: 0+1000x24,
        }
      - {
          series: 'tickwire_simulation_tick_duration_seconds_bucket{instance="b", le="0.008"}',
          values: 0+995x24,
        }
      - {
          series: 'tickwire_simulation_tick_duration_seconds_bucket{instance="b", le="0.016"}',
          values: 0+1000x24,
        }
      - {
          series: 'tickwire_simulation_tick_duration_seconds_bucket{instance="b", le="+Inf"}',
          values: 0+1000x24,
        }
    alert_rule_test:
      - alertname: TickwireSlowTicks
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: One tick in a hundred takes over 8 ms on a }

  - name: one stall at 1m
    interval: 15s
    input_series:
      - { series: 'tickwire_simulation_ticks_dropped_total{instance="a"}', values: 0x3 30x28 }
    alert_rule_test:
      - alertname: TickwireTicksDropped
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: a stalled for too long to catch up }
      - { alertname: TickwireTicksDropped, eval_time: 7m }

  - name: a skips 20% of its snapshots, b 5%, and c is idle
    interval: 15s
    input_series:
      - { series: 'tickwire_gateway_snapshots_skipped_total{instance="a"}', values: 0+20x24 }
      - { series: 'tickwire_gateway_snapshots_sent_total{instance="a"}', values: 0+80x24 }
      - { series: 'tickwire_gateway_snapshots_skipped_total{instance="b"}', values: 0+5x24 }
      - { series: 'tickwire_gateway_snapshots_sent_total{instance="b"}', values: 0+95x24 }
      - { series: 'tickwire_gateway_snapshots_skipped_total{instance="c"}', values: 0x24 }
      - { series: 'tickwire_gateway_snapshots_sent_total{instance="c"}', values: 0x24 }
    alert_rule_test:
      - alertname: TickwireSnapshotsSkipped
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: Clients of a miss over a tenth of their snapshots }
