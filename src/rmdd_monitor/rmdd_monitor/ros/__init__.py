"""The parts of `rmdd_monitor` that import ROS, other than its nodes."""
