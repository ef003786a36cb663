"""CLICK's protobuf messages, built from their field lists."""

from enum import IntEnum
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

VERSION = 1


class Kind(IntEnum):
    HANDSHAKE_INIT, HANDSHAKE, CONTROL, SENSOR, RESET, ERROR, SENSOR_REQUEST = range(7)


class Value(IntEnum):
    ANGLE, ANGULAR_VELOCITY, TORQUE, POSITION, RPY, ACTIVATED, ACCELERATION_3D, FORCE_3D = range(8)
    TORQUE_3D, ANGULAR_VELOCITY_3D, MULTIPLE = 8, 11, 15


# A field is `number name type`. `[]` repeats a type, `{}` maps text to it, and `?` makes it one
# of the message's alternatives. Enumerations are int32 on the wire.
_MESSAGES = {
    "Any": "1 kind int32",
    "HandshakeInit": "1 kind int32, 2 version int32",
    "Handshake": "1 kind int32, 2 version int32, 3 control_type int32, 4 objects {}Offer, "
    "5 settings Settings",
    "Settings": "1 time_step double",
    "Offer": "1 controls []string, 2 joint_sensors []int32, 3 events {}int32, 4 sensors {}Types, "
    "6 object_sensors []int32, 7 sensed_joints []string, 8 control_types []int32",
    "Types": "1 types []int32",
    "Control": "1 kind int32, 2 objects {}Order",
    "Order": "1 position []double, 2 velocity []double, 3 torque []double, 4 events {}bool, "
    "5 values []double",
    "Sensor": "1 kind int32, 3 objects {}Report, 4 variables Variables",
    "Variables": "1 time double",
    "Report": "1 position []double, 2 velocity []double, 3 torque []double, "
    "4 object_sensors []Reading, 6 sensors {}Readings",
    "Readings": "1 readings []Reading",
    "Reading": "4 position ?Vector, 5 rpy ?Vector, 6 activated ?bool, 7 acceleration ?Vector, "
    "8 force ?Vector, 9 torque ?Vector, 13 angular_velocity ?Vector",
    "Vector": "1 values []double",
    "Error": "1 kind int32, 2 error int32, 3 text string",
}
_Field = descriptor_pb2.FieldDescriptorProto


def _add_field(message: Any, number: int, name: str, kind: str) -> None:
    field = message.field.add(name=name, number=number, label=_Field.LABEL_OPTIONAL)
    if kind.startswith("{}"):
        entry = message.nested_type.add(name=name.title().replace("_", "") + "Entry")
        entry.options.map_entry = True
        _add_field(entry, 1, "key", "string")
        _add_field(entry, 2, "value", kind[2:])
        kind = f"[]{message.name}.{entry.name}"
    if kind.startswith("[]"):
        field.label = _Field.LABEL_REPEATED
    if kind.startswith("?"):
        field.oneof_index = 0
        if not message.oneof_decl:
            message.oneof_decl.add(name="value")
    if (kind := kind.lstrip("[]?")).islower():
        field.type = getattr(_Field, f"TYPE_{kind.upper()}")
    else:
        field.type, field.type_name = _Field.TYPE_MESSAGE, f".click.{kind}"


def _classes() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="click", package="click", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, field, kind in map(str.split, fields.split(",")):
            _add_field(message, int(number), field, kind)
    types = descriptor_pool.DescriptorPool().AddSerializedFile(file.SerializeToString())
    return {
        name: message_factory.GetMessageClass(it)
        for name, it in types.message_types_by_name.items()
    }


MESSAGES = _classes()
