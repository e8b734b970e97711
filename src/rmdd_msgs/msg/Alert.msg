# Published twice with one id: when the alert starts, and with active false when it ends.
std_msgs/Header header
string id
float64 time_s  # when it started, on the steady clock
string cause
string level    # notice, warning or critical
bool active
string detail   # for monitoring_degraded, which branch is blind and why
