<?xml version="1.0" encoding="UTF-8"?>
<robot name="chain" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <!-- Länge in Metern -->
  <xacro:arg name="gap" default="0.25"/>
  <xacro:property name="sizes" value="${xacro.load_yaml('sizes.yaml')}"/>
  <xacro:macro name="segment" params="n">
    <link name="l${n}"/>
    <joint name="j${n}" type="continuous">
      <parent link="l${n - 1}"/><child link="l${n}"/>
      <origin xyz="$(arg gap) 0 ${sizes['rod'] + sizes['shim']}" rpy="0 0 ${sizes['twist']}"/>
    </joint>
  </xacro:macro>
  <link name="l0"/>
  <xacro:segment n="1"/>
  <xacro:segment n="2"/>
</robot>
