description: A controller of your own. Try it with the links click and ros too.
physics: {engine: mujoco, tick: 0.001, step: 0.001}
arms:
  panda: {model: impact_panda, control: velocity}
arm_controller: {file: nod.py, name: Nod, settle: 0}
