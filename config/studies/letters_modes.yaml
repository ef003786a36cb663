format_version: 1
description: How much faster is the simulated operator with haptics or physics than by sight alone?
scenario: letters
seeds: 12
vary:
  mode: [sight, haptics, physics]
metrics: [time_per_part_s, parts_inserted]
