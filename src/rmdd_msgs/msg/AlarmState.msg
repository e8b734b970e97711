# Whether the cabin's loudspeaker is sounding. Latched.
std_msgs/Header header
bool sounding
string level
