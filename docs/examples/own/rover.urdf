<?xml version="1.0"?>
<!-- A differential drive as it is often first written: its root is not on the floor, its axle is
     off centre, and it has no link for any sensor. -->
<robot name="rover">
  <material name="orange"><color rgba="0.9 0.45 0.1 1"/></material>
  <material name="black"><color rgba="0.1 0.1 0.1 1"/></material>
  <link name="base_link">
    <inertial><mass value="12"/><inertia ixx="0.13" iyy="0.2" izz="0.25" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><box size="0.4 0.3 0.16"/></geometry><material name="orange"/></visual>
    <collision><geometry><box size="0.4 0.3 0.16"/></geometry></collision>
  </link>
  <link name="caster">
    <visual><geometry><sphere radius="0.03"/></geometry><material name="black"/></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="caster_joint" type="fixed">
    <parent link="base_link"/><child link="caster"/><origin xyz="-0.16 0 -0.09"/>
  </joint>
  <link name="left_wheel">
    <inertial><mass value="0.6"/><inertia ixx="0.001" iyy="0.001" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><cylinder radius="0.08" length="0.04"/></geometry><material name="black"/></visual>
    <collision><geometry><cylinder radius="0.08" length="0.04"/></geometry></collision>
  </link>
  <joint name="left_axle" type="continuous">
    <parent link="base_link"/><child link="left_wheel"/>
    <origin xyz="0.06 0.18 -0.04" rpy="-1.5708 0 0"/><axis xyz="0 0 1"/>
  </joint>
  <link name="right_wheel">
    <inertial><mass value="0.6"/><inertia ixx="0.001" iyy="0.001" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><cylinder radius="0.08" length="0.04"/></geometry><material name="black"/></visual>
    <collision><geometry><cylinder radius="0.08" length="0.04"/></geometry></collision>
  </link>
  <joint name="right_axle" type="continuous">
    <parent link="base_link"/><child link="right_wheel"/>
    <origin xyz="0.06 -0.18 -0.04" rpy="-1.5708 0 0"/><axis xyz="0 0 1"/>
  </joint>
</robot>
