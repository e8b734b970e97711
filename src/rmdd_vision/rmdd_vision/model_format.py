"""What an RMDD network's ONNX file promises."""

from pathlib import Path

SHIPPED = Path(__file__).parent / "models" / "cabin.onnx"

VERSION_KEY = "rmdd_vision_version"
VERSION = 1
INPUT = "image"
OUTPUTS = ("behavior", "view", "heat", "box")
