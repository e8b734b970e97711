"""The monitor on the vehicle's camera, microphone and sensors. `--show-args` lists the choices."""

from launch import LaunchDescription

from rmdd_bringup.launch_plan import VEHICLE
from rmdd_bringup.ros.launching import description


def generate_launch_description() -> LaunchDescription:
    return description(VEHICLE)
