name: rmdd

services:
  monitor:
    image: rmdd
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        EXTRAS: ${RMDD_EXTRAS:-}
    command: [rmdd, run, --config, /var/lib/rmdd/vehicle.yaml]
    environment: # from .env, for joining a vehicle's graph
      - RMDD_NETWORK
      - ROS_DOMAIN_ID
      - FASTRTPS_DEFAULT_PROFILES_FILE
    init: true
    stop_grace_period: 25s
    # The host's loopback carries the ribbon camera's stream, and its shared memory the pictures.
    network_mode: host
    ipc: host
    volumes:
      - /var/lib/rmdd:/var/lib/rmdd
      - /etc/localtime:/etc/localtime:ro
      # Under `devices`, one loose plug would keep the monitor from starting, and a device that is
      # plugged in again would stay lost. The rules below say which of these it may open.
      - /dev:/dev
    device_cgroup_rules:
      - c 81:* rw # V4L2 cameras
      - c 116:* rw # microphone and loudspeaker
      - c 89:* rw # I2C thermal arrays
      - c 166:* rw # /dev/ttyACM*
      - c 188:* rw # /dev/ttyUSB*
    group_add: [audio, dialout, video, "${I2C_GID:-1000}"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    read_only: true
    tmpfs: [/tmp]
    logging:
      driver: local
      options:
        max-size: 2m
