<?xml version="1.0"?>
<robot name="care_robot">
  <material name="shell"><color rgba="0.95 0.96 0.97 1"/></material>
  <material name="dark"><color rgba="0.13 0.14 0.16 1"/></material>
  <material name="accent"><color rgba="0.1 0.6 0.65 1"/></material>

  <link name="base_footprint"/>

  <!-- The whole shell is the bumper. Its mass sits low, which keeps the tall robot upright. -->
  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="20"/>
      <inertia ixx="0.32" ixy="0" ixz="0" iyy="0.32" iyz="0" izz="0.48"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.02"/>
      <geometry><cylinder radius="0.22" length="0.06"/></geometry>
      <material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.03"/>
      <geometry><cylinder radius="0.205" length="0.04"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.13"/>
      <geometry><cylinder radius="0.215" length="0.16"/></geometry>
      <material name="shell"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.08"/>
      <geometry><cylinder radius="0.22" length="0.26"/></geometry>
    </collision>
  </link>
  <joint name="base_joint" type="fixed">
    <parent link="base_footprint"/><child link="base_link"/><origin xyz="0 0 0.07"/>
  </joint>

  <!-- Wheels collide as spheres: one contact point each, so that turning does not scrub. -->
  <link name="left_wheel">
    <inertial>
      <mass value="1"/>
      <inertia ixx="0.0014" ixy="0" ixz="0" iyy="0.0025" iyz="0" izz="0.0014"/>
    </inertial>
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.07" length="0.04"/></geometry>
      <material name="dark"/>
    </visual>
    <collision><geometry><sphere radius="0.07"/></geometry></collision>
  </link>
  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="left_wheel"/><origin xyz="0 0.15 0"/>
    <axis xyz="0 1 0"/><limit effort="4" velocity="30"/>
  </joint>

  <link name="right_wheel">
    <inertial>
      <mass value="1"/>
      <inertia ixx="0.0014" ixy="0" ixz="0" iyy="0.0025" iyz="0" izz="0.0014"/>
    </inertial>
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.07" length="0.04"/></geometry>
      <material name="dark"/>
    </visual>
    <collision><geometry><sphere radius="0.07"/></geometry></collision>
  </link>
  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="right_wheel"/><origin xyz="0 -0.15 0"/>
    <axis xyz="0 1 0"/><limit effort="4" velocity="30"/>
  </joint>

  <!-- The front caster clears the floor by half a millimetre, so the wheels never lose grip. -->
  <link name="casters">
    <collision>
      <origin xyz="0.18 0 0.0005"/>
      <geometry><sphere radius="0.03"/></geometry>
    </collision>
    <collision>
      <origin xyz="-0.18 0 0"/>
      <geometry><sphere radius="0.03"/></geometry>
    </collision>
  </link>
  <joint name="casters_joint" type="fixed">
    <parent link="base_link"/><child link="casters"/><origin xyz="0 0 -0.04"/>
  </joint>
  <gazebo reference="casters"><mu1>0</mu1><mu2>0</mu2></gazebo>

  <!-- Low enough to see the trunk and legs of somebody on the floor. -->
  <link name="lidar"/>
  <joint name="lidar_joint" type="fixed">
    <parent link="base_link"/><child link="lidar"/><origin xyz="0 0 0.03"/>
  </joint>

  <link name="column">
    <inertial>
      <origin xyz="0 0 0.35"/>
      <mass value="4"/>
      <inertia ixx="0.22" ixy="0" ixz="0" iyy="0.22" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.2"/>
      <geometry><cylinder radius="0.1" length="0.4"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.6"/>
      <geometry><cylinder radius="0.05" length="0.42"/></geometry>
      <material name="shell"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.48"/>
      <geometry><box size="0.14 0.14 0.96"/></geometry>
    </collision>
  </link>
  <joint name="column_joint" type="fixed">
    <parent link="base_link"/><child link="column"/><origin xyz="-0.08 0 0.21"/>
  </joint>

  <link name="tray">
    <inertial>
      <mass value="0.5"/>
      <inertia ixx="0.003" ixy="0" ixz="0" iyy="0.002" iyz="0" izz="0.005"/>
    </inertial>
    <visual>
      <geometry><box size="0.2 0.26 0.02"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0.095 0 0.02"/>
      <geometry><box size="0.01 0.26 0.02"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0.125 0.02"/>
      <geometry><box size="0.2 0.01 0.02"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 -0.125 0.02"/>
      <geometry><box size="0.2 0.01 0.02"/></geometry>
      <material name="shell"/>
    </visual>
    <collision><geometry><box size="0.2 0.26 0.02"/></geometry></collision>
    <collision>
      <origin xyz="0.095 0 0.02"/>
      <geometry><box size="0.01 0.26 0.02"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0.125 0.02"/>
      <geometry><box size="0.2 0.01 0.02"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 -0.125 0.02"/>
      <geometry><box size="0.2 0.01 0.02"/></geometry>
    </collision>
  </link>
  <joint name="tray_joint" type="fixed">
    <parent link="column"/><child link="tray"/><origin xyz="0.155 0 0.41"/>
  </joint>

  <link name="neck">
    <inertial>
      <mass value="0.3"/>
      <inertia ixx="0.0003" ixy="0" ixz="0" iyy="0.0003" iyz="0" izz="0.0003"/>
    </inertial>
    <visual>
      <geometry><cylinder radius="0.03" length="0.08"/></geometry>
      <material name="dark"/>
    </visual>
  </link>
  <joint name="head_pan" type="revolute">
    <parent link="column"/><child link="neck"/><origin xyz="0 0 0.83"/>
    <axis xyz="0 0 1"/><limit lower="-3.1416" upper="3.1416" effort="10" velocity="2.5"/>
  </joint>

  <link name="head">
    <inertial>
      <mass value="0.6"/>
      <inertia ixx="0.002" ixy="0" ixz="0" iyy="0.001" iyz="0" izz="0.002"/>
    </inertial>
    <visual>
      <geometry><box size="0.1 0.2 0.11"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0.05 0 0"/>
      <geometry><box size="0.004 0.17 0.06"/></geometry>
      <material name="dark"/>
    </visual>
  </link>
  <joint name="head_tilt" type="revolute">
    <parent link="neck"/><child link="head"/><origin xyz="0 0 0.07"/>
    <axis xyz="0 1 0"/><limit lower="-0.5" upper="1.2" effort="10" velocity="2.5"/>
  </joint>

  <link name="camera"/>
  <joint name="camera_joint" type="fixed">
    <parent link="head"/><child link="camera"/><origin xyz="0.055 0 0"/>
  </joint>
</robot>
