<?xml version="1.0"?>
<package format="3">
  <name>rmdd_bringup</name>
  <version>0.1.0</version>
  <description>The graph's description, its supervisor and the offline pipeline.</description>
  <maintainer email="maintainers@rmdd.invalid">RMDD maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rmdd_common</exec_depend>
  <exec_depend>rmdd_drunk</exec_depend>
  <exec_depend>rmdd_face</exec_depend>
  <exec_depend>rmdd_fusion</exec_depend>
  <exec_depend>rmdd_io</exec_depend>
  <exec_depend>rmdd_monitor</exec_depend>
  <exec_depend>rmdd_msgs</exec_depend>
  <exec_depend>rmdd_vision</exec_depend>
  <exec_depend>rmdd_voice</exec_depend>
  <exec_depend>ros2launch</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
