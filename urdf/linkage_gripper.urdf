<?xml version="1.0"?>
<!-- A tree, as every URDF is. The model file joins the follower to the finger. -->
<robot name="linkage_gripper">
  <link name="palm">
    <visual><origin xyz="0 0.02 0.01"/><geometry><box size="0.04 0.11 0.02"/></geometry></visual>
    <collision><origin xyz="0 0.02 0.01"/><geometry><box size="0.04 0.11 0.02"/></geometry></collision>
    <visual><origin xyz="0 -0.025 0.075"/><geometry><box size="0.02 0.01 0.11"/></geometry></visual>
    <collision><origin xyz="0 -0.025 0.075"/><geometry><box size="0.02 0.01 0.11"/></geometry></collision>
    <inertial>
      <origin xyz="0 0.02 0.01"/>
      <mass value="0.3"/>
      <inertia ixx="1.2e-04" ixy="0" ixz="0" iyy="1.2e-04" iyz="0" izz="1.2e-04"/>
    </inertial>
  </link>
  <link name="crank">
    <visual><origin xyz="0 0 0.03"/><geometry><box size="0.02 0.008 0.06"/></geometry></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><box size="0.02 0.008 0.06"/></geometry></collision>
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.03"/>
      <inertia ixx="1.2e-05" ixy="0" ixz="0" iyy="1.2e-05" iyz="0" izz="1.2e-05"/>
    </inertial>
  </link>
  <link name="follower">
    <visual><origin xyz="0 0 0.03"/><geometry><box size="0.02 0.008 0.06"/></geometry></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><box size="0.02 0.008 0.06"/></geometry></collision>
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.03"/>
      <inertia ixx="1.2e-05" ixy="0" ixz="0" iyy="1.2e-05" iyz="0" izz="1.2e-05"/>
    </inertial>
  </link>
  <link name="finger">
    <visual><origin xyz="0 -0.005 0.025"/><geometry><box size="0.02 0.01 0.05"/></geometry></visual>
    <collision><origin xyz="0 -0.005 0.025"/><geometry><box size="0.02 0.01 0.05"/></geometry></collision>
    <inertial>
      <origin xyz="0 -0.005 0.025"/>
      <mass value="0.04"/>
      <inertia ixx="1.6e-05" ixy="0" ixz="0" iyy="1.6e-05" iyz="0" izz="1.6e-05"/>
    </inertial>
  </link>
  <joint name="crank_joint" type="revolute">
    <parent link="palm"/>
    <child link="crank"/>
    <origin xyz="0 0.04 0.02"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="0.95" effort="3" velocity="2"/>
    <dynamics damping="0.01"/>
  </joint>
  <joint name="follower_joint" type="revolute">
    <parent link="palm"/>
    <child link="follower"/>
    <origin xyz="0 0.065 0.02"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.2" upper="1.2" effort="3" velocity="2"/>
    <dynamics damping="0.01"/>
  </joint>
  <joint name="finger_joint" type="revolute">
    <parent link="crank"/>
    <child link="finger"/>
    <origin xyz="0 0 0.06"/>
    <axis xyz="1 0 0"/>
    <limit lower="-1.2" upper="0.2" effort="3" velocity="2"/>
    <dynamics damping="0.01"/>
  </joint>
  <joint name="linkage_tcp_joint" type="fixed">
    <parent link="palm"/>
    <child link="linkage_tcp"/>
    <origin xyz="0 0 0.105"/>
  </joint>
  <link name="linkage_tcp"/>
</robot>
