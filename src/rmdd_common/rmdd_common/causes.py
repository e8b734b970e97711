"""The names of the branches, and of the causes and levels of alerts."""

BRANCHES = ("face", "behavior", "voice", "alcohol")

NOTICE, WARNING, CRITICAL = LEVELS = ("notice", "warning", "critical")

COMBINED = "combined"
DEGRADED = "monitoring_degraded"

#: The causes for which a branch may publish evidence.
EVIDENCE_LEVELS = {
    "microsleep": WARNING,
    "sleep": CRITICAL,
    "unresponsive": CRITICAL,
    "distraction": WARNING,
    "phone": WARNING,
    "drinking": NOTICE,
    "smoking": NOTICE,
    "drowsiness": WARNING,
    "alcohol": WARNING,
}

LEVEL_OF = {**EVIDENCE_LEVELS, COMBINED: WARNING, DEGRADED: NOTICE}
