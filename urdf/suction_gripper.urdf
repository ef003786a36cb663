<?xml version="1.0"?>
<!-- The last 15 mm are bellows, which have no collision shape: the cup's model pushes there. -->
<robot name="suction_gripper">
  <link name="cup_stem">
    <visual>
      <origin xyz="0 0 0.012"/>
      <geometry><cylinder radius="0.032" length="0.024"/></geometry>
      <material name="anodised"><color rgba="0.25 0.27 0.3 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 0.06"/>
      <geometry><cylinder radius="0.012" length="0.09"/></geometry>
      <material name="anodised"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.11"/>
      <geometry><cylinder radius="0.02" length="0.02"/></geometry>
      <material name="bellows"><color rgba="0.15 0.6 0.35 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 0.012"/>
      <geometry><cylinder radius="0.032" length="0.024"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.06"/>
      <geometry><cylinder radius="0.012" length="0.09"/></geometry>
    </collision>
    <inertial>
      <origin xyz="0 0 0.035"/>
      <mass value="0.3"/>
      <inertia ixx="4e-4" ixy="0" ixz="0" iyy="4e-4" iyz="0" izz="1.2e-4"/>
    </inertial>
  </link>
  <joint name="cup_lip_joint" type="fixed">
    <parent link="cup_stem"/>
    <child link="cup_lip"/>
    <origin xyz="0 0 0.12"/>
  </joint>
  <link name="cup_lip"/>
</robot>
