<?xml version="1.0"?>
<package format="3">
  <name>rmdd_vision</name>
  <version>0.1.0</version>
  <description>The behaviour classifier and the object detector.</description>
  <maintainer email="maintainers@rmdd.invalid">RMDD maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rclpy</exec_depend>
  <exec_depend>rmdd_common</exec_depend>
  <exec_depend>rmdd_io</exec_depend>
  <exec_depend>rmdd_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
