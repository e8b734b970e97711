# One sample of the cabin's sensors. A channel that gave no value is left out.
std_msgs/Header header
NamedValue[] channels  # alcohol, cabin_temp_c, face_temp_min_c, face_temp_max_c, and any others
