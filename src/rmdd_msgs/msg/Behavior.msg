# The behaviour branch's verdict on one frame.
std_msgs/Header header  # capture time

# See Reading.msg.
float64 time_s
float64 score
bool available
string reason
NamedValue[] evidence
NamedValue[] support
Event[] events

string label
NamedValue[] scores  # probability by label
Detection[] objects
