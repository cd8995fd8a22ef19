name: the two best scores are kept
processor: python-pandas:frames:TopK
params: {k: 2}
schema:
  input: key string, score double
  output: key string, score double
steps:
  - batch: [{key: a, score: 2}, {key: a, score: 3.5}, {key: a, score: 1}]
  - batch: [{key: a, score: 3}]
    expect:
      output:
        - {key: a, score: 3.5}
        - {key: a, score: 3}
      state: {topK: {a: [3.5, 3]}}
