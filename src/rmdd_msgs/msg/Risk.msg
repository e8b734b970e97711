# One fusion window, with all of its inputs: a run of these is the whole record of a trip.
std_msgs/Header header
float64 time_s              # on the steady clock
uint64 index                # 0 for the first window after fusion starts
float64 speed_mps           # NaN when unknown; negative in reverse
Reading[] readings          # one for each branch
bool available              # false when no branch is
float64 risk                # overall, 0 to 1
float64 threshold
NamedValue[] causes         # risk by cause
NamedValue[] contributions  # each available branch's weighted term in the overall risk
Alert[] alerts              # those that stand
