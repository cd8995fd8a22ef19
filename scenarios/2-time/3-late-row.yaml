# With `time: event` and no watermarkDelay, only `watermark` steps move the
# watermark. Rows at or before it never reach the processor.
name: a row at the watermark is late
processor: running-count
time: event
eventTime: ts
steps:
  - batch: [{key: ann, ts: 5s}]
  - watermark: 10s
  - batch:
      - {key: ann, ts: 10s}
      - {key: ann, ts: 10001ms}
    expect:
      late: 1
      output: [{key: ann, count: 2}]
