# The alcohol branch's verdict on one row of sensor values.
std_msgs/Header header  # capture time

# See Reading.msg.
float64 time_s
float64 score
bool available
string reason
NamedValue[] evidence
NamedValue[] support
Event[] events

float64 statistic      # the DEWMA of the Kantorovich distance
float64 limit
NamedValue[] channels  # the row
