# One vehicle's parameters. docs/parameters.md lists the rest.
version: 1

camera:
  # The ribbon camera, from rmdd-camera.service. Without localaddr, FFmpeg would listen on every
  # interface. For a USB camera, name its file in /dev/v4l/by-id/.
  device: udp://127.0.0.1:5600?localaddr=127.0.0.1

# `rmdd doctor` plays a chime. `aplay -l` and `arecord -l` give the devices' names.
# alarm: {device: USB}
# microphone: {device: USB}

# docs/alcohol.md has the wiring.
# sensors: {sources: [/sys/bus/iio/devices/iio:device0]}

# store: {vehicle: Van 7}
