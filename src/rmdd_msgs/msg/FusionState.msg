# Latched, and sent on each change and once a second. Three seconds without one: fusion is dead.
std_msgs/Header header
string state    # starting, safe, degraded or alert
Alert[] alerts  # those that stand
