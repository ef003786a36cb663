"""An agent's tree from the user's own Python file."""

from collections import deque

from py_trees.behaviour import Behaviour

from tandem_agents.ajan.agent import Agent
from tandem_agents.ajan.routine import MAX_EVENTS, START, Delivery, Event, Routine
from tandem_core.errors import InputError, suggestion
from tandem_core.own_code import blamed_on, load_names
from tandem_core.scenario.agent import PythonTree


def start_python_tree(agent: Agent, spec: PythonTree) -> Delivery:
    def grow(_routine: Routine) -> Behaviour:
        functions = {name: it for name, it in load_names(spec.file).items() if callable(it)}
        if spec.name not in functions:
            hint = suggestion(spec.name, functions)
            raise InputError(f"has no function {spec.name[:80]}; {hint}", spec.file)
        with blamed_on(spec.file):
            root = functions[spec.name](agent)
            if isinstance(root, Behaviour):
                root.setup_with_descendants()
                return root
        raise InputError(f"{spec.name} must return a py_trees behaviour", spec.file)

    routine = agent.add_routine(spec.name, grow)
    routine.own_code = spec.file
    agent.inbox = deque(maxlen=MAX_EVENTS)
    return routine.notify(Event(START))
