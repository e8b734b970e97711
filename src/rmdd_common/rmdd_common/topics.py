"""The graph's topics: relative name, type and quality of service. docs/topics.md mirrors this."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    name: str
    type: str
    depth: int = 10
    reliable: bool = True
    latched: bool = False


# Best effort hears reliable cameras too, and a depth of 1 drops old frames rather than queue them.
IMAGE = Topic("camera/image_raw", "sensor_msgs/msg/Image", depth=1, reliable=False)
COMPRESSED_IMAGE = Topic(
    "camera/image_raw/compressed", "sensor_msgs/msg/CompressedImage", depth=1, reliable=False
)
AUDIO = Topic("rmdd/audio", "rmdd_msgs/msg/Audio", reliable=False)
SENSORS = Topic("rmdd/sensors", "rmdd_msgs/msg/SensorRow")
# The steady time at which a player's file began.
PLAYER_START = Topic("rmdd/player_start", "std_msgs/msg/Float64", depth=1, latched=True)

FACE = Topic("rmdd/face", "rmdd_msgs/msg/FaceState")
BEHAVIOR = Topic("rmdd/behavior", "rmdd_msgs/msg/Behavior")
VOICE = Topic("rmdd/voice", "rmdd_msgs/msg/Voice")
ALCOHOL = Topic("rmdd/alcohol", "rmdd_msgs/msg/Alcohol")
BRANCH_TOPICS = {"face": FACE, "behavior": BEHAVIOR, "voice": VOICE, "alcohol": ALCOHOL}

# The latched backlog lets a restarted recorder or store catch up.
RISK = Topic("rmdd/risk", "rmdd_msgs/msg/Risk", depth=64, latched=True)
ALERT = Topic("rmdd/alert", "rmdd_msgs/msg/Alert", depth=32)
STATE = Topic("rmdd/state", "rmdd_msgs/msg/FusionState", depth=1, latched=True)
ALARM = Topic("rmdd/alarm", "rmdd_msgs/msg/AlarmState", depth=1, latched=True)

LEARNED_BASELINE = Topic("rmdd/baseline/learned", "rmdd_msgs/msg/Baseline", depth=1)
STORED_BASELINE = Topic("rmdd/baseline/stored", "rmdd_msgs/msg/Baseline", depth=1, latched=True)

DIAGNOSTICS = Topic("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", depth=32)
