# For arm64 and amd64. From the repository's root: docker build -f docker/Dockerfile -t rmdd .
FROM ros:jazzy-ros-base

ARG DEBIAN_FRONTEND=noninteractive
ARG PIP_NO_CACHE_DIR=1
# Extras of pyproject.toml, separated by spaces: thermal, for an MLX90640.
ARG EXTRAS=""
WORKDIR /opt/rmdd

# The dependencies have layers of their own, so that an update of the source fetches nothing.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        alsa-utils \
        libportaudio2 \
        python3-pyqt5 \
        python3-venv \
        ros-jazzy-cv-bridge \
        ros-jazzy-diagnostic-updater \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml ./
COPY docker/requirements.py docker/make-environment.sh docker/
RUN docker/make-environment.sh $EXTRAS

COPY config config
COPY launch launch
COPY src src
RUN . /opt/ros/jazzy/setup.sh \
    && .venv-ros/bin/python -m colcon build --base-paths src --merge-install \
        --cmake-args -DCMAKE_BUILD_TYPE=Release \
    && rm -rf build log \
    && install -d -m 700 -o 1000 -g 1000 /var/lib/rmdd
COPY docker/entrypoint.sh /usr/local/bin/with-rmdd

ENV RMDD_HOME=/var/lib/rmdd HOME=/tmp
WORKDIR /var/lib/rmdd
USER 1000:1000
ENTRYPOINT ["with-rmdd"]
CMD ["rmdd", "run"]
