import pytest

from tandem_bringup.nodes import describe_nodes
from tandem_core.errors import InputError
from tandem_core.scenario.loader import load_scenario


def labels(scenario, *overrides, without=()):
    return [node.label for node in describe_nodes(load_scenario(scenario, overrides), without)]


def test_data_flows_from_the_simulator_through_the_robot_to_the_recorder():
    robot = ["slam", "perception", "navigator", "guard", "search"]
    expected = ["simulator", "people", *(f"robot/{name}" for name in robot), "recorder"]
    assert labels("apartment") == expected


def test_a_node_exists_only_where_it_has_work():
    assert "people" not in labels("apartment", "people.resident.present=false")
    assert {"robot/perception", "robot/tour"} & set(labels("floorplan")) == {"robot/tour"}


@pytest.mark.parametrize("name", ["slam", "robot/slam", "/robot/slam"])
def test_a_node_is_left_out_by_name_or_label(name):
    assert set(labels("apartment")) - set(labels("apartment", without=[name])) == {"robot/slam"}


def test_leaving_out_an_unknown_node_names_the_nearest():
    with pytest.raises(InputError, match="did you mean 'robot/navigator'"):
        labels("apartment", without=["robot/navigater"])
