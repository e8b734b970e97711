"""Reads the result of `rmdd demo --json`, and fails unless the whole graph did its work."""

import json
import sys

result = json.load(sys.stdin)
print(result)
assert {"microsleep", "sleep"} & {alert["cause"] for alert in result["alerts"]}, "no alert"
assert result["availability"]["behavior"] > 0, "the vision node gave nothing"
assert not [note for note in result["notes"] if "starting it again" in note], "a node failed"
