# Every action once, for the strips in the manual and for the tests.
format_version: 1
duration: 200
world:
  objects:
    table: {model: table, pose: {x: 3, y: 0}}
    box: {mass: 6, color: "#b5895a", pose: {x: 0, y: 2}, shapes: [{size: [0.3, 0.34, 0.26], pose: {z: 0.13}}]}
    part: {model: housing, attach_to: table, pose: {x: -0.22, y: -0.26, z: 0.75}}
    bench: {model: bench_with_jigs, pose: {x: 3, y: -3}}
    driver: {model: driver, attach_to: bench, pose: {x: -0.26, y: -0.5, z: 1.05}}
    beam:
      color: "#2f6f9f"
      pose: {x: 0.5, y: -3.5, z: 2.05}
      shapes: [{size: [0.16, 1.2, 0.1]}]
      marks:
        screw: {kind: screw, pose: {z: -0.052, pitch_deg: -90}}
    chair: {model: chair, pose: {x: -1.5, y: -2}}
people:
  worker:
    height: 1.75
    pose: {}
    looks: {top: "#3f6b4f", hair: "#3a2a20"}
    tasks:
      - {do: walk_to, pose: {x: -1.5, y: 2, yaw_deg: 0}}
      - {do: look_at, at: [-0.5, 2.9, 2.3]}
      - {do: carry, object: box, at: [1.5, 0.6, 0]}
      - {do: place, target: table}
      - {do: reach, at: [1.9, -0.6, 1.9]}
      - {do: pick, object: part}
      - {do: carry, object: part, at: [0, 0, 0]}
      - {do: give, target: mate}
      - {do: take, object: part}
      - {do: place, target: bench/jig_2}
      - {do: fasten, target: part, object: driver}
      - {do: fasten, target: beam}
      - {do: place, target: bench/driver}
      - {do: sit, target: chair}
      - {do: stand}
      - {do: idle, seconds: 4}
  mate:
    height: 1.6
    pose: {x: -1.6, y: -0.2}
    looks: {top: "#b5533c", skin: "#8d5a3c", hair: "#1c1c1e"}
    tasks:
      - {do: take, object: part, seconds: 120}
      - {do: idle, seconds: 2}
      - {do: give, target: worker}
