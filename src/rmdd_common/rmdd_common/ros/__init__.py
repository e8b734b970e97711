"""The parts of `rmdd_common` that import ROS."""
