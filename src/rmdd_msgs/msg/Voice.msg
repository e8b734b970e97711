# The voice branch's verdict on one window of sound. The score is the probability of anger.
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
NamedValue[] scores   # probability by emotion
float32 speech_share  # of the window
