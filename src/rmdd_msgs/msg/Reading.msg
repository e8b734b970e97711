# One branch's verdict, as a fusion window held it. The four modality messages share these fields.
string branch          # face, behavior, voice or alcohol
float64 time_s         # capture time on the steady clock (CLOCK_MONOTONIC, or simulated time)
float64 score          # 0 to 1: the greatest evidence, notices aside
bool available
string reason          # why it is unavailable
NamedValue[] evidence  # 0 to 1 by cause; a cause that cannot be judged is left out
NamedValue[] support   # the object detector's confidence, by cause
Event[] events
