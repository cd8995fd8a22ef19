# Each stage has its own key and state. All share one watermark.
name: an order that is delivered twice is counted once
pipeline:
  - processor: dedupe
    key: [order, ts]
  - name: revenue
    processor: aggregate
    key: shop
    params:
      window: 1m
      compute: {orders: count(), total: sum(amount)}
time: event
eventTime: ts
watermarkDelay: 10s
steps:
  - batch:
      - {order: o1, shop: north, amount: 20, ts: 5s}
      - {order: o2, shop: north, amount: 15, ts: 12s}
      - {order: o1, shop: north, amount: 20, ts: 5s}
    expect:
      output: []
      state:
        dedupe.seen:
          - {key: {order: o1, ts: 5s}, value: true}
      assert:
        - keys("revenue.windows") == ["north"]
  - batch:
      - {order: o3, shop: south, amount: 9, ts: 1m10s}
    expect:
      output:
        - {shop: north, start: 0s, end: 1m, orders: 2, total: 35}
      state:
        dedupe.seen:
          - {key: {order: o1, ts: 5s}, value: null}
        revenue.windows: {north: null}
