import pytest
import rclpy
from rclpy.parameter import Parameter

from tandem_bringup.hosting import NO_LOG_FILES, destroy
from tandem_bringup.isolation import Domain


@pytest.fixture
def make_node():
    """Makes nodes on simulated time, in a ROS domain of their own."""
    domain, context, nodes = Domain(None), rclpy.Context(), []
    context.init(list(NO_LOG_FILES), domain_id=domain.id)

    def make(name):
        on_simulated_time = [Parameter("use_sim_time", value=True)]
        nodes.append(
            rclpy.create_node(name, context=context, parameter_overrides=on_simulated_time)
        )
        return nodes[-1]

    yield make
    for node in nodes:
        destroy(node)
    context.shutdown()
    domain.release()
