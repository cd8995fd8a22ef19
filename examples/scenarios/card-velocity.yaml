name: a fourth payment without a pause is too fast
processor: card-velocity
time: processing
properties: [order-independent, bounded-state]
steps:
  - batch:
      - {issuer: acme, card: "4001", id: p1, country: DE, cents: 500}
      - {issuer: acme, card: "4001", id: p2, country: DE, cents: 250}
      - {issuer: other, card: "4001", id: p3, country: DE, cents: 100}
  - clock: 9m
  - batch:
      - {issuer: acme, card: "4001", id: p5, country: DE, cents: 9000}
      - {issuer: acme, card: "4001", id: p4, country: DE, cents: 100}
    expect:
      output:
        - {issuer: acme, card: "4001", payment: p5, rule: too-fast}
      state:
        burst:
          - key: {issuer: acme, card: "4001"}
            value: {since: 0s, payments: 4, cents: 9850}
  - clock: +10m
    expect:
      state:
        burst:
          - {key: {issuer: acme, card: "4001"}, value: null}
---
name: a country is forgotten after an hour
processor: card-velocity
time: processing
properties: [order-independent, bounded-state]
invariants:
  - 'all(keys("burst"), state("burst", #).payments > 0)'
steps:
  - batch: [{issuer: acme, card: "4001", id: p1, country: DE, cents: 500}]
  - clock: 30m
  - batch: [{issuer: acme, card: "4001", id: p2, country: NO, cents: 500}]
  - clock: 1h
  - batch: [{issuer: acme, card: "4001", id: p3, country: SE, cents: 500}]
    expect:
      output: []
      state:
        countries:
          - key: {issuer: acme, card: "4001"}
            value: {NO: 500, SE: 500}
  - batch: [{issuer: acme, card: "4001", id: p4, country: BR, cents: 500}]
    expect:
      contains: [{payment: p4, rule: too-many-countries}]
