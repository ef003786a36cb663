"""Writes a rosbag2 folder: metadata.yaml and one MCAP file. docs/bags.md describes it."""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcap.writer import Writer
from rclpy.serialization import serialize_message
from ruamel.yaml import YAML

from tandem_core import VERSION
from tandem_core.failures import unwritable
from tandem_core.whole_file import write_text
from tandem_evaluation.bag.definitions import definition, type_hash, type_name

# The last one that holds QoS as text with numbers, which older and newer rosbag2 both read.
METADATA_VERSION = 8
FILE_NAME = "run_0.mcap"
_KEEP_LAST = _RELIABLE = _AUTOMATIC = _TRANSIENT_LOCAL = 1
_VOLATILE = 2


@dataclass(frozen=True)
class Topic:
    """`kind` is a message class. A latched topic's last message reaches late subscribers."""

    name: str
    kind: Any
    is_latched: bool = False


@dataclass
class _Channel:
    number: int
    count: int = 0


class BagWriter:
    """`folder` must be new. Times are simulated seconds. A topic with no message is left out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        self._file = (folder / FILE_NAME).open("xb")
        self._mcap: Any = Writer(self._file)
        self._mcap.start(profile="ros2", library=f"tandem {VERSION}")
        self._schemas: dict[str, int] = {}
        self._channels: dict[Topic, _Channel] = {}
        self._span: tuple[int, int] | None = None

    def add(self, topic: Topic, time: float, message: Any) -> None:
        """`message` is of the topic's kind, or is already in CDR."""
        data = message if isinstance(message, bytes) else serialize_message(message)
        channel, at = self._channels.get(topic) or self._open(topic), round(time * 1e9)
        first, last = self._span or (at, at)
        self._span = min(first, at), max(last, at)
        try:
            self._mcap.add_message(channel.number, at, data, at, channel.count)
        except OSError as error:
            raise self._failed(error) from None
        channel.count += 1

    def close(self) -> None:
        if not self._file.closed:
            try:
                self._mcap.finish()
                self._file.close()
                write_text(self.folder / "metadata.yaml", _as_yaml(self._metadata()))
            except OSError as error:
                raise self._failed(error) from None

    def _failed(self, error: OSError) -> Exception:
        with suppress(OSError):
            self._file.close()
        return unwritable(self.folder, error)

    def _open(self, topic: Topic) -> _Channel:
        if (kind := type_name(topic.kind)) not in self._schemas:
            text = definition(kind).encode()
            self._schemas[kind] = self._mcap.register_schema(kind, "ros2msg", text)
        notes = {"offered_qos_profiles": _offered(topic), "topic_type_hash": type_hash(kind)}
        number = self._mcap.register_channel(topic.name, "cdr", self._schemas[kind], notes)
        return self._channels.setdefault(topic, _Channel(number))

    def _metadata(self) -> dict[str, Any]:
        first, last = self._span or (0, 0)
        extent = {
            "starting_time": {"nanoseconds_since_epoch": first},
            "duration": {"nanoseconds": last - first},
            "message_count": sum(channel.count for channel in self._channels.values()),
        }
        topics = [
            {"topic_metadata": _described(topic), "message_count": channel.count}
            for topic, channel in self._channels.items()
        ]
        information = {
            "version": METADATA_VERSION,
            "storage_identifier": "mcap",
            **extent,
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [FILE_NAME],
            "files": [{"path": FILE_NAME, **extent}],
            "custom_data": {},
            "ros_distro": "kilted",
        }
        return {"rosbag2_bagfile_information": information}


def _described(topic: Topic) -> dict[str, str]:
    return {
        "name": topic.name,
        "type": type_name(topic.kind),
        "serialization_format": "cdr",
        "offered_qos_profiles": _offered(topic),
        "type_description_hash": type_hash(type_name(topic.kind)),
    }


def _offered(topic: Topic) -> str:
    for_ever = {"sec": 9_223_372_036, "nsec": 854_775_807}
    profile = {
        "history": _KEEP_LAST,
        "depth": 1 if topic.is_latched else 100,
        "reliability": _RELIABLE,
        "durability": _TRANSIENT_LOCAL if topic.is_latched else _VOLATILE,
        "deadline": for_ever,
        "lifespan": for_ever,
        "liveliness": _AUTOMATIC,
        "liveliness_lease_duration": for_ever,
        "avoid_ros_namespace_conventions": False,
    }
    return _as_yaml([profile])


def _as_yaml(content: Any) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = False, 2**16
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump(content, text)
    return text.getvalue()
