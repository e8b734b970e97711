"""The services and topics that only this package offers."""

from rmdd_common.topics import Topic

SET_DRIVER = "rmdd/set_driver"
MARK_FALSE = "rmdd/mark_false"

# Reliable, so that viewers of either reliability hear them; a depth of 1 never waits for one.
ANNOTATED_IMAGE = Topic("rmdd/annotated/image", "sensor_msgs/msg/Image", depth=1)
MARKERS = Topic("rmdd/markers", "visualization_msgs/msg/MarkerArray", depth=1)
