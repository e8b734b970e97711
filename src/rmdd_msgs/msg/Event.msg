# Something the driver did or is doing. While it lasts it is sent again with a later end_s.
string kind
float64 start_s  # on the steady clock, like Reading.time_s
float64 end_s
