description: Größe und Ort
scenario: cell.yaml
seeds: 3
samples: 4
vary:
  duration: {uniform: [1.5, 20]}
  time_of_day: ["08:30", "17:00"]
metrics: [makespan_s]
