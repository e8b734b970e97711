<?xml version="1.0"?>
<package format="3">
  <name>rmdd_eval</name>
  <version>0.1.0</version>
  <description>Leave-one-participant-out evaluation, event scoring, capture and batches.</description>
  <maintainer email="maintainers@rmdd.invalid">RMDD maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rmdd_bringup</exec_depend>
  <exec_depend>rmdd_monitor</exec_depend>
  <exec_depend>rmdd_common</exec_depend>
  <exec_depend>rmdd_face</exec_depend>
  <exec_depend>rmdd_fusion</exec_depend>
  <exec_depend>rmdd_io</exec_depend>
  <exec_depend>rmdd_vision</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
