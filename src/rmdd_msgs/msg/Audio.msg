# A block of mono sound.
std_msgs/Header header  # capture time of the first sample
uint32 sample_rate_hz
int16[] samples
