name: types
processor: dedupe
key: [at, price, ratio, day, raw]
schema: {input: "at timestamp, price decimal(10,2), ratio double, day date, raw binary, tags map<int,array<long>>"}
steps:
  - batch: [{at: 2025-03-01 09:00:00.000001, price: 10.50, ratio: 1, day: 2025-03-01, raw: /w==, tags: {1: [2]}}]
---
name: restarted
processor: session-timeout
time: processing
steps:
  - batch: [{key: a, value: hi}]
  - restart: {params: {timeout: 1s}}
  - batch: [{key: b, value: hi}]
  - clock: 20s
---
name: digested
processor: top-k
steps:
  - replay:
      generate: {count: 5000, keys: 50, fields: {score: randInt(99)}}
      batchSize: 1000
