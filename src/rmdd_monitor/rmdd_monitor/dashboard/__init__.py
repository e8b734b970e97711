"""The dashboard, in Qt. It draws a `Scene`, which comes from the live graph or from a bag."""
