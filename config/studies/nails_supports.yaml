format_version: 1
description: Do sleeves and sensitive polygons make the simulated operator faster, and more exact?
scenario: nails
seeds: 12
vary:
  snap: [true, false]
  sleeves: [false, true]
  polygons: [false, true]
metrics: [time_to_snap_s, distance_after_m]
