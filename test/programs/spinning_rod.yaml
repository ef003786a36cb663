description: A rod that is spun faster than its step allows. Gazebo resets it, and says so in a log.
duration: 1
physics: {step: 0.02}
world:
  objects:
    rod:
      mass: 1
      pose: {z: 2}
      shapes: [{size: [0.02, 0.1, 1]}]
      velocity: {about_x: 20, about_y: 20, about_z: 20}
