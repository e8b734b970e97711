# One entry of a table of numbers.
string name
float64 value
