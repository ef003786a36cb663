"""Contacts as gazebo_msgs."""

from collections.abc import Iterable

from geometry_msgs.msg import Vector3, Wrench
from std_msgs.msg import Header

from gazebo_msgs.msg import ContactsState, ContactState
from tandem_core.frames import Array
from tandem_ros.convert import floats
from tandem_sim.physics import Contact


def vector(values: Array) -> Vector3:
    x, y, z = values.tolist()
    return Vector3(x=x, y=y, z=z)


def contacts_message(contacts: Iterable[Contact], header: Header) -> ContactsState:
    states = [
        ContactState(
            collision1_name=contact.first,
            collision2_name=contact.second,
            total_wrench=Wrench(force=vector(contact.force)),
            contact_positions=[vector(point) for point in contact.positions],
            contact_normals=[vector(normal) for normal in contact.normals],
            depths=floats(contact.depths),
        )
        for contact in contacts
    ]
    return ContactsState(header=header, states=states)
