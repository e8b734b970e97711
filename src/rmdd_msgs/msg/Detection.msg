string label   # phone, drinking or smoking
float32 score
float32[] box  # x1, y1, x2, y2 as shares of the picture
