name: a delayed heartbeat fills its gap, and a late one does not
processor: device-downtime
params: {silence: 1m}
key: device
time: event
eventTime: at
watermarkDelay: 1m
properties: [order-independent, batch-independent, bounded-state]
steps:
  - batch:
      - {device: pump, at: 2025-03-01 09:00:00}
      - {device: fan, at: 2025-03-01 09:00:00}
  - batch:
      - {device: pump, at: 2025-03-01 09:01:40}
    expect: {output: []}
  - batch: # out of order, but ahead of the watermark
      - {device: pump, at: 2025-03-01 09:00:50}
    expect: {late: 0}
  - batch:
      - {device: pump, at: 2025-03-01 09:02:30}
    expect:
      watermark: 2025-03-01 09:01:30
      output:
        - {device: fan, lastSeen: 2025-03-01 09:00:00}
  - batch:
      - {device: fan, at: 2025-03-01 09:00:30}
    expect:
      late: 1
      state: {pending: {fan: null}}
      timers: {fan: []}
