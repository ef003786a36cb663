format_version: 1
description: How much delay between controller and arm does a throw bear?
scenario: toss
seeds: 20
set: {baseline: null}
vary:
  delay: [0, 0.002, 0.005, 0.01]
metrics: [landing_error_m, cycle_time_s, seals_lost]
