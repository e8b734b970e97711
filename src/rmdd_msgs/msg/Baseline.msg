# What the face branch has learned of a driver. No values: start afresh.
std_msgs/Header header
string driver  # as chosen by name; empty for an unassigned trip
NamedValue[] values
