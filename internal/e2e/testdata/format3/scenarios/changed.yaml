processor: session-timeout
params: {timeout: 5s}
time: processing
steps: [{batch: [{key: a, value: hi}]}, {clock: 7s}]
