import numpy as np
import pytest
from geometry_msgs.msg import Vector3
from handles import loops_for

from gazebo_msgs.msg import ContactsState, ContactState
from tandem_haptics.pushes import Pushes
from tandem_interfaces.msg import WorldState


@pytest.mark.parametrize("sign", [1.0, -1.0])
@pytest.mark.parametrize("names", [("assembly/cup", "robot/base"), ("robot/base", "assembly/cup")])
@pytest.mark.parametrize(("x", "inwards"), [(0.05, -1), (0.04, 1)], ids=["outside", "inside"])
def test_a_push_leads_into_the_wall_of_a_cup_however_it_is_reported(sign, names, x, inwards):
    shapes = [{"size": (0.1, 0.1, 0.1)}, {"size": (0.08, 0.08, 0.2), "cut": True}]
    pushes = Pushes(loops_for({"cup": {"pose": {"z": 1}, "shapes": shapes}}).station.top.items)
    touch = ContactState(collision1_name=names[0], collision2_name=names[1])
    touch.contact_positions, touch.contact_normals = [Vector3(x=x, z=1.0)], [Vector3(x=sign)]
    pushes.hear(ContactsState(states=[touch]))
    state = WorldState(names=["assembly/cup"], poses=[0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0])
    [(part, point, _, normal)] = pushes.at(state)
    assert part == "cup"
    assert np.r_[point, normal] == pytest.approx([x, 0, 0, inwards, 0, 0])
