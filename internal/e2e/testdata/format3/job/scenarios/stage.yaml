job: main.py
stage: 1
steps:
  - batch: [{user: ann, at: 1s}]
