# The same seed always makes the same rows. A step this large is kept in the
# golden as digests. Add -stats to see the skew, or -html FILE for a timeline.
name: skewed and disordered traffic
processor: aggregate
params:
  window: 1m
  compute: {requests: count(), slowest: max(ms)}
time: event
eventTime: ts
watermarkDelay: 10s
partitions: 4
steps:
  - replay:
      generate:
        count: 3000
        keys: 8
        skew: 1.2
        start: 2025-03-01 09:00:00
        interval: 200ms
        disorder: 50s
        fields: {ms: 5 + randInt(200)}
      batchSize: 100
    expect:
      assert:
        - metrics.late < metrics.rowsIn / 5
        - metrics.peakStateRows <= 3 * 8
        - metrics.hotKeys[0].key == "k0"
