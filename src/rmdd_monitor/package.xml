<?xml version="1.0"?>
<package format="3">
  <name>rmdd_monitor</name>
  <version>0.1.0</version>
  <description>Alarm, store, dashboard and reports.</description>
  <maintainer email="maintainers@rmdd.invalid">RMDD maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rmdd_common</exec_depend>
  <exec_depend>rmdd_io</exec_depend>
  <exec_depend>rmdd_msgs</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <exec_depend>python3-pyqt5</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- rqt is no dependency: a vehicle needs no desktop, and rqt finds this if it is there. -->
    <rqt_gui plugin="${prefix}/plugin.xml"/>
  </export>
</package>
