format_version: 1
description: From which releases does a carton stay on the belt, and where does it come to rest?
scenario: free_toss
seeds: 2000
traces: none
vary:
  release.x: {uniform: [0.8, 2.2]}
  release.y: {uniform: [-0.5, 0.5]}
  release.z: {uniform: [0, 1.5]}
  release.about_y: {uniform: [-6, 6]}
metrics: [carton_end_x_m, carton_end_y_m, carton_end_z_m]
