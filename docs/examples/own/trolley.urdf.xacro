<?xml version="1.0"?>
<!-- A base on four mecanum wheels. Their rollers need no shapes. -->
<robot name="trolley" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="teal"><color rgba="0.1 0.55 0.55 1"/></material>
  <material name="black"><color rgba="0.1 0.1 0.1 1"/></material>
  <link name="base_link">
    <inertial><mass value="15"/><inertia ixx="0.15" iyy="0.25" izz="0.35" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><box size="0.42 0.26 0.1"/></geometry><material name="teal"/></visual>
    <collision><geometry><box size="0.42 0.26 0.1"/></geometry></collision>
  </link>
  <link name="laser"/>
  <joint name="laser_joint" type="fixed">
    <parent link="base_link"/><child link="laser"/><origin xyz="0.1 0 0.09"/>
  </joint>

  <xacro:macro name="wheel" params="name x y">
    <link name="${name}_wheel">
      <inertial><mass value="0.5"/><inertia ixx="0.0005" iyy="0.001" izz="0.0005" ixy="0" ixz="0" iyz="0"/></inertial>
      <visual>
        <origin rpy="${pi/2} 0 0"/>
        <geometry><cylinder radius="0.05" length="0.05"/></geometry><material name="black"/>
      </visual>
    </link>
    <joint name="${name}" type="continuous">
      <parent link="base_link"/><child link="${name}_wheel"/>
      <origin xyz="${x} ${y} -0.03"/><axis xyz="0 1 0"/>
    </joint>
  </xacro:macro>
  <xacro:wheel name="front_left" x="0.15" y="0.16"/>
  <xacro:wheel name="front_right" x="0.15" y="-0.16"/>
  <xacro:wheel name="rear_left" x="-0.15" y="0.16"/>
  <xacro:wheel name="rear_right" x="-0.15" y="-0.16"/>
</robot>
