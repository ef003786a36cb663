# Tandem on stock ROS 2 Kilted, without the launcher and its environment. See docs/ros.md.
#
#   docker build --tag tandem .
#   docker run --rm --shm-size=1g tandem    # colcon test

FROM ros:kilted-ros-base-noble

SHELL ["/bin/bash", "-o", "pipefail", "-c"]
ARG DEBIAN_FRONTEND=noninteractive

# Kilted's own Gazebo comes without Python bindings. gzdev adds Gazebo's repository, which has them.
# Mesa renders the sensors without a GPU, and opencv-data holds the face cascades.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ffmpeg libegl-mesa0 libegl1 libgl1-mesa-dri libportaudio2 libsdl2-2.0-0 opencv-data \
        python3-distro python3-docopt python3-pip python3-yaml \
    && git clone --depth=1 https://github.com/gazebo-tooling/gzdev /tmp/gzdev \
    && python3 /tmp/gzdev/gzdev.py repository enable osrf stable \
    && rm -rf /tmp/gzdev /var/lib/apt/lists/*

WORKDIR /tandem

# The versions that the launcher pins. They go beside the system's Python, which runs `ros2 launch`.
ENV PIP_BREAK_SYSTEM_PACKAGES=1
COPY environment environment
RUN grep -Ev '^(ros|colcon)-' environment/pypi.in > /tmp/wanted.txt \
    && sed -nE 's/^(h5py|numba|numpy|scipy)=([^=]+)=.*/\1==\2/p' environment/pins/conda.txt \
        >> /tmp/wanted.txt \
    && grep -oE '^[a-z][^ ]+==[^ ]+' environment/pins/pypi.txt > /tmp/versions.txt \
    && pip install --no-cache-dir --ignore-installed \
        -r /tmp/wanted.txt -c /tmp/versions.txt 'opencv-python-headless<5' \
    && pip install --no-cache-dir --no-deps -r environment/pins/pypi-data.txt

# numba and OpenCV came from pip, and the image has no display for RViz.
COPY . .
RUN echo "yaml file:///tandem/environment/rosdep.yaml" > /etc/ros/rosdep/sources.list.d/50-tandem.list \
    && apt-get update \
    && rosdep update --rosdistro "$ROS_DISTRO" \
    && rosdep install -y --from-paths src test --ignore-src --rosdistro "$ROS_DISTRO" \
        --skip-keys "python3-numba python3-opencv rviz2" \
    && rm -rf /var/lib/apt/lists/*

RUN source "/opt/ros/$ROS_DISTRO/setup.bash" && colcon build

# One thread each keeps results repeatable, and all traffic stays in the container.
ENV MKL_NUM_THREADS=1 NUMBA_NUM_THREADS=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
    GZ_IP=127.0.0.1 ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
ENTRYPOINT ["/bin/bash", "-c", "source /tandem/install/setup.bash && exec \"$@\"", "--"]
CMD ["colcon", "test", "--executor", "sequential", "--return-code-on-test-failure", \
     "--event-handlers", "console_direct+"]
