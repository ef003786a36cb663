"""/world/zones/: the keep-out zones, which can be drawn, changed and deleted during a run."""

import math
from itertools import pairwise

from geometry_msgs.msg import Point32, Polygon
from pydantic import TypeAdapter, ValidationError
from pyoxigraph import NamedNode, Triple

from tandem_core.errors import InputError
from tandem_core.scenario.consistency import encloses_area
from tandem_core.scenario.values import Name
from tandem_core.scenario.world import Zone
from tandem_interfaces.msg import ZoneChange
from tandem_rdf.graph import Graph
from tandem_rdf.http import Message, Refusal
from tandem_rdf.vocabulary import TD
from tandem_ros import qos
from tandem_ros.convert import header
from tandem_ros.node import TandemNode
from tandem_ros.rdf_messages import from_rdf, to_rdf
from tandem_ros.world_changes import ZONE_CHANGES
from tandem_web.resources import DONE, Commit, Resource, Respond, created
from tandem_web.world.poses import DIGITS

MAX_ZONES = 1000
# Metres. Robots put a post on the outline every 10 cm.
MAX_PERIMETER = 2000.0


class Zones(Resource):
    """A zone is made by a PUT to its name."""

    def __init__(self, world: Resource, node: TandemNode) -> None:
        super().__init__(world, "zones/")
        self._node = node
        self._changes = node.create_publisher(ZoneChange, ZONE_CHANGES, qos.COMPLETE)
        for name, zone in node.scenario.world.keep_out.items():
            ZoneResource(self, name, TD.Zone).show(zone)

    def put_new(self, name: str, request: Message, respond: Respond) -> None:
        try:
            TypeAdapter(Name).validate_python(name)
        except ValidationError:
            rule = "starts with a letter, and has up to 64 letters, digits and single underscores"
            raise Refusal(400, f"a zone's name {rule}") from None
        if len(self.children) >= MAX_ZONES:
            raise Refusal(507, f"a world may hold {MAX_ZONES:,} zones")
        iri = NamedNode(self.iri.value + name)
        zone = _zone(self.site.read(request, iri.value), iri)
        resource = ZoneResource(self, name, TD.Zone)
        resource.show(zone)
        self.announce(name, zone)
        respond(created(resource))

    def announce(self, name: str, zone: Zone | None) -> None:
        outline = [value for corner in zone.outline for value in corner] if zone else []
        now = header(self._node.now())
        self._changes.publish(ZoneChange(header=now, name=name, outline=outline))


class ZoneResource(Resource):
    writes = ("PUT", "DELETE")
    parent: Zones

    def show(self, zone: Zone) -> None:
        corners = [Point32(x=x, y=y) for x, y in zone.outline]
        self.set_state(to_rdf(Polygon(points=corners), self.iri))

    def check_put(self, state: list[Triple]) -> Commit:
        zone = _zone(state, self.iri)

        def commit(respond: Respond) -> None:
            self.show(zone)
            self.parent.announce(self.name, zone)
            respond(DONE)

        return commit

    def delete(self, respond: Respond) -> None:
        self.parent.announce(self.name, None)
        super().delete(respond)


def _zone(state: list[Triple], subject: NamedNode) -> Zone:
    points = from_rdf(Polygon, Graph(state), subject).points
    try:
        zone = Zone(outline=tuple((round(it.x, DIGITS), round(it.y, DIGITS)) for it in points))
    except ValidationError:
        raise InputError("ros:points must list 3 to 1,000 corners within 10 km") from None
    if not encloses_area(zone):
        raise InputError("the outline encloses no area; list the corners in order round the zone")
    if sum(math.dist(*edge) for edge in pairwise((*zone.outline, zone.outline[0]))) > MAX_PERIMETER:
        raise InputError(f"the outline is longer than {MAX_PERIMETER:,.0f} m")
    return zone
