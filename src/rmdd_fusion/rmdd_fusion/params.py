"""Fusion's parameters."""

from typing import Annotated, Literal

from rmdd_common.params import Params, about


class FusionParams(Params, frozen=True):
    section = "fusion"

    rule: Annotated[
        Literal["hrg_bfv", "legacy"], about("The paper's rule, or the hard gate it replaced.")
    ] = "hrg_bfv"
    by_cause: Annotated[
        bool, about("Confirm each cause by itself as well as the overall risk.")
    ] = True
    window_s: Annotated[float, about("Time between windows.", 0.05, 2)] = 0.25
    alert_threshold: Annotated[float, about("τ_alert: the risk that counts.", 0.01, 1)] = 0.65
    face_weight: Annotated[float, about("w_F, from τ_alert to 1.", 0, 1)] = 1.0
    voice_weight: Annotated[float, about("w_V, below τ_alert.", 0, 1)] = 0.4
    alcohol_weight: Annotated[float, about("w_A, from τ_alert to 1.", 0, 1)] = 1.0
    behavior_threshold: Annotated[
        float, about("τ_b: the behaviour evidence from which objects may add to it.", 0.01, 1)
    ] = 0.3
    max_boost: Annotated[float, about("λ_max: the most that objects may add.", 0, 0.5)] = 0.5
    object_threshold: Annotated[float, about("Weaker detections are ignored.", 0, 1)] = 0.5
    object_memory_s: Annotated[float, about("How long a detection is held.", 0, 30)] = 1.0
    # Measured for the shipped detector on unseen people: docs/models/cabin.md.
    phone_reliability: Annotated[float, about("ρ of the phone detector.", 0, 1)] = 0.94
    smoking_reliability: Annotated[float, about("ρ of the smoking detector.", 0, 1)] = 0.69
    drinking_reliability: Annotated[float, about("ρ of the drinking detector.", 0, 1)] = 0.99
    release_s: Annotated[float, about("Time below τ_alert that ends an alert.", 0, 30)] = 1.0
    face_max_age_s: Annotated[float, about("An older face message is stale.", 0.1, 30)] = 1.0
    behavior_max_age_s: Annotated[float, about("Likewise for behaviour.", 0.1, 30)] = 1.0
    voice_max_age_s: Annotated[float, about("Likewise for voice.", 0.1, 30)] = 3.0
    alcohol_max_age_s: Annotated[float, about("Likewise for alcohol.", 0.1, 120)] = 5.0
    speed_max_age_s: Annotated[float, about("Likewise for speed.", 0.1, 30)] = 1.0
    degraded_s: Annotated[float, about("Time blind before the driver is told.", 1, 60)] = 5.5
    expect_face: Annotated[
        bool, about("Tell the driver when the face is unavailable; off with no camera.")
    ] = True
    slow_kmh: Annotated[float, about("Below this speed, distraction is muted.", 0, 60)] = 20.0
    still_kmh: Annotated[float, about("Below this speed, all but alcohol is muted.", 0, 10)] = 1.0
    odometry_topic: Annotated[str, about("Speed, as nav_msgs/Odometry.")] = "rmdd/odometry"
    twist_topic: Annotated[str, about("Speed, as geometry_msgs/TwistStamped.")] = "rmdd/twist"
    await_player: Annotated[
        bool, about("Open the first window when the player starts, not at the first message.")
    ] = False

    def __post_init__(self) -> None:
        if not self.voice_weight < self.alert_threshold:
            raise ValueError(
                "voice_weight must be below alert_threshold, or voice alone could alert"
            )
        if self.alert_threshold > min(self.face_weight, self.alcohol_weight):
            raise ValueError(
                "face_weight and alcohol_weight must reach alert_threshold, or they could not alert"
            )

    def max_age_s(self, branch: str) -> float:
        return getattr(self, f"{branch}_max_age_s")

    def reliability(self, cause: str) -> float:
        return getattr(self, f"{cause}_reliability", 0.0)
