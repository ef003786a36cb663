"""Builds a run's resources, from the entry point down."""

from pyoxigraph import NamedNode

from tandem_rdf.vocabulary import AGENTS, OWN, TD
from tandem_ros.node import TandemNode
from tandem_web.controls import CONTROLS, add_controls
from tandem_web.process.resource import ProcessResource
from tandem_web.reports import Report
from tandem_web.resources import Resource, Site
from tandem_web.world.equipment import Equipment
from tandem_web.world.truth import World
from tandem_web.world.views import View

VIEWS, REPORTS, CLOCK, SPARQL, PROCESS = "/views/", "/reports/", "/clock", "/sparql", "/process"


class RunSite(Site):
    """Views, agents and controls are linked from the entry point, but are not among its members."""

    def __init__(self, node: TandemNode) -> None:
        super().__init__()
        scenario = node.scenario
        self.root = Resource(self, "/", TD.Run)
        self.root.label = scenario.name
        links = (
            (TD.sparql, SPARQL),
            (TD.views, VIEWS),
            (TD.agents, AGENTS),
            (TD.controls, CONTROLS),
        )
        self.root.says([(key, NamedNode(OWN + path)) for key, path in links])
        equipment = Equipment(node, self)
        self.goals = equipment.goals
        world = World(self.root, node, equipment)
        self.reports = Report(self.root, REPORTS[1:])
        self.seconds = 0.0
        clock = Resource(self.root, CLOCK[1:], TD.Attribute)
        self.sources.append(lambda: clock.says([(TD.seconds, self.seconds)]))
        self.process = None
        if scenario.process is not None:
            self.process = ProcessResource(self.root, PROCESS[1:], node, self.reports)
        add_controls(self, node)
        shared = [self.reports, *filter(None, [self.process])]
        views = Resource(self, VIEWS)
        for body in (*scenario.robots, *scenario.arms):
            view = View(views, body, node, equipment, shared)
            world.actors[body].says([(TD.view, view.iri)])
