# In append mode a window comes out only when the watermark reaches its end.
# Move the last step's `output` up to the second step, and the failure says that
# the window waits in state, and for which watermark.
name: a window waits for the watermark
processor: aggregate
params: {window: 1m}
time: event
eventTime: ts
watermarkDelay: 30s
steps:
  - batch: [{key: door, ts: 10s}, {key: door, ts: 50s}]
  - batch: [{key: door, ts: 1m10s}] # the first minute is over, but the watermark is not
    expect:
      watermark: 40s
      output: []
  - batch: [{key: lift, ts: 1m30s}] # a row of any key moves it
    expect:
      watermark: 1m
      output: [{key: door, start: 0s, end: 1m, count: 2}]
