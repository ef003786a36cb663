description: An arm that my_lab slows down and measures, and an agent on its tree node.
duration: 20
physics: {engine: mujoco, tick: 0.01, step: 0.0025}
arms:
  arm:
    model: panda
    constraints:
      slow: {name: SlowTip}
    tasks: [{do: reach, pose: {x: 0.45, y: 0.25, z: 0.4, roll_deg: 180}}]
behaviours: [shift.ttl]
agents:
  foreman: {tree: Shift}
metrics:
  top_speed_m_s: {arguments: {of: arm/panda_link7}}
requirements:
  - top_speed_m_s <= 0.35
  - tasks_done == tasks_total
  - agents_done == agents_total
