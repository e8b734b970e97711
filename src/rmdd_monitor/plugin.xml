<?xml version="1.0"?>
<library path=".">
  <class name="Dashboard" type="rmdd_monitor.ros.rqt_plugin.DashboardPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>The driver monitor's picture, scores, risk, alerts and node health.</description>
    <qtgui>
      <group>
        <label>Visualization</label>
        <icon type="theme">folder</icon>
      </group>
      <label>RMDD Dashboard</label>
      <icon type="theme">camera-web</icon>
      <statustip>Watch the driver monitor.</statustip>
    </qtgui>
  </class>
</library>
