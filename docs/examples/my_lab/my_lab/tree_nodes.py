from pyoxigraph import NamedNode

from tandem_agents.api import Builder, Job


def wait_until(builder: Builder, node: NamedNode) -> Job:
    """Succeeds once the simulated clock has reached its `second`."""
    second = builder.graph.number(node, NamedNode("urn:my_lab:second"), 0.0)

    def steps(job: Job):
        while builder.agent.node.now() < second:
            yield None
        return True

    return Job(builder.graph.label(node), steps)


NODE_TYPES = {"urn:my_lab:WaitUntil": wait_until}
