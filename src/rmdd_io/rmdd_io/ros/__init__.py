"""The parts of `rmdd_io`, nodes aside, that import ROS."""
