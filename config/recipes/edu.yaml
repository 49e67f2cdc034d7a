description: What `default` keeps, cut to the texts that inform or teach.
extends: default
documents:
  - {name: educational_value, signal: educational_value, reject_if: "<", threshold: 1.55}
