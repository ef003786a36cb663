format_version: 1
mapping: names.yaml
reach:
  - {file: wave.bvh, start: 0.0, end: 0.75, hand: left}
