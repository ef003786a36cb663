"""The node behind `run --bag`: it stores the live topics as they come, without decoding them."""

import shutil
from functools import partial

from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image

from tandem_core.errors import RunError
from tandem_core.native_crash import close_on_abort
from tandem_core.scenario.saving import BAG_FOLDER
from tandem_evaluation.bag.topics import CLOCK, live_topics
from tandem_evaluation.bag.writer import BagWriter, Topic
from tandem_ros.convert import seconds
from tandem_ros.node import NodeSetup, TandemNode

# A bag that fills the disk would lack its index, and the run its report. So it stops short of that.
RESERVE_BYTES = 8 * 2**20
LOOK_EVERY_BYTES = 2**19


class BagNode(TandemNode):
    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self._bag = BagWriter(setup.out / BAG_FOLDER)
        close_on_abort(self._bag)
        self._time, self._since_look = 0.0, 0
        for topic in live_topics(self.scenario):
            profile = QoSProfile(depth=10 if topic.kind is Image else 1000)
            if topic.is_latched:
                profile.durability = DurabilityPolicy.TRANSIENT_LOCAL
            store = partial(self._store, topic)
            self.create_subscription(topic.kind, topic.name, store, profile, raw=True)

    def close(self) -> None:
        try:
            self._bag.close()
        finally:
            if not self._time:
                shutil.rmtree(self._bag.folder)

    def _store(self, topic: Topic, data: bytes) -> None:
        if topic == CLOCK:
            self._time = seconds(deserialize_message(data, CLOCK.kind).clock)
        self._since_look += len(data)
        if self._since_look >= LOOK_EVERY_BYTES:
            self._since_look = 0
            if (free := shutil.disk_usage(self._bag.folder).free) < RESERVE_BYTES + len(data):
                left = f"only {free / 2**20:.1f} MiB are left on its disk"
                raise RunError(f"{self._bag.folder} cannot be written any further: {left}")
        self._bag.add(topic, self._time, data)
