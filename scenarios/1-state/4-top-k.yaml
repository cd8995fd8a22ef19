# List state. An invariant is checked after every micro-batch, here and in
# every history that `twsrun fuzz` makes from this scenario.
name: only the best two scores are kept
processor: top-k
params: {k: 2}
ordered: true
invariants:
  - 'all(keys("topK"), len(state("topK", #)) <= 2)'
properties: [order-independent]
steps:
  - batch:
      - {key: chess, score: 2}
      - {key: chess, score: 7.5}
      - {key: chess, score: 4}
    expect:
      output:
        - {key: chess, score: 7.5}
        - {key: chess, score: 4}
  - batch:
      - {key: chess, score: 5}
      - {key: go, score: 1}
    expect:
      state:
        topK: {chess: [7.5, 5], go: [1]}
