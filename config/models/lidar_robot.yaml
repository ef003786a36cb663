# The care robot without its camera, which is most of what it costs to simulate.
format_version: 1
model: care_robot
camera: null
