<?xml version="1.0" encoding="UTF-8"?>
<robot name="crane">
  <!-- Länge in Metern -->
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base">
    <inertial>
      <mass value="2.5"/>
      <inertia ixx="0.1" iyy="0.1" izz="0.15" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.4 0.3 0.2"/></geometry><material name="red"/></visual>
    <collision><geometry><cylinder radius="0.2" length="0.25"/></geometry></collision>
  </link>
  <link name="boom">
    <collision><geometry><mesh filename="wedge.obj" scale="1 1 2"/></geometry></collision>
  </link>
  <link name="hook"/>
  <joint name="slew" type="revolute">
    <parent link="base"/><child link="boom"/>
    <origin xyz="0 0 0.25" rpy="0 0 1.5"/><axis xyz="0 0 1"/>
    <limit lower="-1.5" upper="1.5" effort="50" velocity="1"/>
  </joint>
  <joint name="swing" type="continuous">
    <parent link="boom"/><child link="hook"/><mimic joint="slew" multiplier="-1"/>
  </joint>
  <gazebo reference="base"><mu1>0.5</mu1></gazebo>
</robot>
