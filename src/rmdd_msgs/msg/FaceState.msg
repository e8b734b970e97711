# The face branch's verdict on one frame. A measure that was not taken is NaN.
std_msgs/Header header  # capture time

# See Reading.msg.
float64 time_s
float64 score
bool available
string reason
NamedValue[] evidence
NamedValue[] support
Event[] events

float32 quality             # 0 to 1
float32 eye_aspect_ratio
float32 mouth_aspect_ratio
float32 eye_closure         # 0 open to 1 shut
float32 pitch_deg           # head pose in the camera's view; positive down
float32 yaw_deg             # positive towards the picture's right
float32 roll_deg
float32 gaze_pitch_deg      # head and eyes together, on the same axes
float32 gaze_yaw_deg
float32 off_road_deg        # from the learned road direction
float32 perclos
float32 yawns_per_min
float32 head_down_share
float32 pupil_ratio         # pupil over iris diameter
float32[] head_box          # x1, y1, x2, y2 as shares of the picture; empty with no driver
float32[] outline           # x, y pairs as shares of the picture: eyes and lips only
