"""The parts of `rmdd_bringup` that import ROS."""
