"""The monitor on a video, a sound file or a bag, in real time. It ends with the recording."""

from launch import LaunchDescription

from rmdd_bringup.launch_plan import REPLAY
from rmdd_bringup.ros.launching import description


def generate_launch_description() -> LaunchDescription:
    return description(REPLAY)
