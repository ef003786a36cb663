<?xml version="1.0"?>
<robot name="rubber_pad">
  <link name="pad">
    <visual>
      <origin xyz="0 0 0.03"/>
      <geometry><cylinder radius="0.025" length="0.06"/></geometry>
      <material name="anodised"><color rgba="0.25 0.27 0.3 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 0.07"/>
      <geometry><box size="0.07 0.07 0.02"/></geometry>
      <material name="rubber"><color rgba="0.15 0.6 0.35 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 0.03"/>
      <geometry><cylinder radius="0.025" length="0.06"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.07"/>
      <geometry><box size="0.07 0.07 0.02"/></geometry>
    </collision>
    <inertial>
      <origin xyz="0 0 0.04"/>
      <mass value="0.35"/>
      <inertia ixx="3e-4" ixy="0" ixz="0" iyy="3e-4" iyz="0" izz="2e-4"/>
    </inertial>
  </link>
  <joint name="pad_face_joint" type="fixed">
    <parent link="pad"/>
    <child link="pad_face"/>
    <origin xyz="0 0 0.08"/>
  </joint>
  <link name="pad_face"/>
</robot>
