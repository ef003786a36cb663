import pytest
from rclpy.time import Time

from tandem_bringup.executor import OrderedExecutor
from tandem_bringup.tick_gate import TickGate
from tandem_core.errors import RunError
from tandem_interfaces.msg import TickAck


@pytest.fixture
def joined(make_node):
    """A way to send acknowledgements and one to hold a tick, after `guest` has joined at tick 4."""
    node = make_node("runner")
    gate = TickGate(node, expected=[], patience=0.2)
    acks = node.create_publisher(TickAck, "/tick_ack", 10)
    executor = OrderedExecutor([node])
    acks.publish(TickAck(node="guest", tick=4))
    executor.drain()
    return acks.publish, lambda tick: gate.hold(tick, Time(), executor, stop=False)


def test_a_node_that_falls_silent_ends_the_run_by_name(joined):
    send, hold = joined
    send(TickAck(node="guest", tick=5))
    hold(5)
    with pytest.raises(RunError, match="guest did not acknowledge tick 6"):
        hold(6)


def test_a_node_that_leaves_is_not_waited_for(joined, capsys):
    send, hold = joined
    send(TickAck(node="guest", leave=True))
    hold(5)
    hold(6)
    assert "guest has left" in capsys.readouterr().err
