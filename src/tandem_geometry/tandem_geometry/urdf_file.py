"""Reads URDF and xacro files. Errors name their line, or after xacro their link or joint."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element

import numpy as np

from tandem_core.companion_files import mesh_places
from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array, transform
from tandem_core.scenario.catalogue import is_file
from tandem_core.text_file import read_text
from tandem_core.xacro_file import SIZE_LIMIT, expanded, is_xacro
from tandem_core.xml_file import parse_xml
from tandem_geometry.inertia import MASSLESS, Inertia
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Joint, Link, Mesh, Urdf

LINK_LIMIT = 500
JOINT_KINDS = ("fixed", "revolute", "continuous", "prismatic")
DEFAULT_COLOR = "#b0b0b0"
# No moment can exceed the sum of the other two. A rounded plate's may, by this factor, and a dummy
# link's by so many kg m2; those are mended.
MOMENT_SLACK, NEGLIGIBLE_MOMENT = 1.01, 5e-6


def read_urdf(path: Path, arguments: Mapping[str, str] | None = None) -> Urdf:
    """The robot in a URDF file, or in a xacro file with these arguments."""
    return _Reader(path, arguments or {}).robot()


class _Reader:
    def __init__(self, path: Path, arguments: Mapping[str, str]) -> None:
        self.path = path
        self.text = read_text(path, SIZE_LIMIT)
        self.is_expanded = is_xacro(self.text)
        if self.is_expanded:
            self.text = expanded(path, arguments)
        document = parse_xml(self.text, path)
        self.root, self.lines = document.root, document.lines
        self.colors = {
            material.get("name"): color
            for material in self.root.iter("material")
            if (color := material.find("color")) is not None
        }

    def fail(self, element: Element, cause: str) -> NoReturn:
        if not self.is_expanded:
            raise InputError(cause, self.path, self.lines[element])
        owner = next((top for top in self.root if element in top.iter()), self.root)
        raise InputError(f"in {owner.tag} '{owner.get('name', '')}': {cause}", self.path)

    def robot(self) -> Urdf:
        if self.root.tag != "robot":
            self.fail(self.root, f"a URDF starts with <robot>, not <{self.root.tag}>")
        link_elements, joint_elements = self._named("link"), self._named("joint")
        if not 0 < len(link_elements) <= LINK_LIMIT:
            self.fail(self.root, f"a robot has 1 to {LINK_LIMIT} links, not {len(link_elements)}")
        if len(joint_elements) > LINK_LIMIT:
            self.fail(
                self.root, f"a robot has under {LINK_LIMIT} joints, not {len(joint_elements)}"
            )
        links = {name: self._link(element) for name, element in link_elements.items()}
        joints = {name: self._joint(element, links) for name, element in joint_elements.items()}
        joints = {name: self._led(joints, name, joint_elements[name]) for name in joints}
        return Urdf(self._tree_root(links, joints, joint_elements), links, joints, self.text)

    def _named(self, tag: str) -> dict[str, Element]:
        elements: dict[str, Element] = {}
        for element in self.root.findall(tag):
            name = self._attribute(element, "name")
            if name in elements:
                where = "defined" if self.is_expanded else f"on line {self.lines[elements[name]]}"
                self.fail(element, f"{tag} '{name}' is already {where}")
            elements[name] = element
        return elements

    def _led(self, joints: dict[str, Joint], name: str, element: Element) -> Joint:
        """The joint, made to mimic the one that its own leader mimics in the end."""
        joint, seen = joints[name], {name}
        movable = [other.name for other in joints.values() if other.kind != "fixed"]
        while joint.mimics is not None:
            if joint.mimics not in movable:
                cause = f"joint '{name}' mimics '{joint.mimics}', which is no movable joint"
                self.fail(element, f"{cause}; {suggestion(joint.mimics, movable)}")
            if joint.mimics in seen:
                self.fail(element, f"joint '{name}' is in a circle of mimic joints")
            leader = joints[joint.mimics]
            if leader.mimics is None:
                break
            seen.add(leader.name)
            joint = replace(
                joint,
                mimics=leader.mimics,
                multiplier=joint.multiplier * leader.multiplier,
                offset=joint.multiplier * leader.offset + joint.offset,
            )
        return joint

    def _tree_root(
        self, links: dict[str, Link], joints: dict[str, Joint], elements: dict[str, Element]
    ) -> str:
        parents: dict[str, str] = {}
        for joint in joints.values():
            if joint.child in parents:
                self.fail(elements[joint.name], f"link '{joint.child}' has two parents")
            ancestor: str | None = joint.parent
            while ancestor is not None:
                if ancestor == joint.child:
                    self.fail(elements[joint.name], f"joint '{joint.name}' closes a loop")
                ancestor = parents.get(ancestor)
            parents[joint.child] = joint.parent
        roots = [name for name in links if name not in parents]
        if len(roots) > 1:
            self.fail(self.root, f"no joint connects the links '{roots[0]}' and '{roots[1]}'")
        return roots[0]

    def _link(self, element: Element) -> Link:
        name = element.attrib["name"]
        friction = 1.0
        for extension in self.root.findall("gazebo"):
            if extension.get("reference") == name and (mu := extension.find("mu1")) is not None:
                (friction,) = self._numbers(mu, "value", 1, mu.text)
        inertial = element.find("inertial")
        return Link(
            name,
            MASSLESS if inertial is None else self._inertia(inertial, name),
            tuple(self._geometry(visual) for visual in element.findall("visual")),
            tuple(self._geometry(collision) for collision in element.findall("collision")),
            friction,
        )

    def _inertia(self, element: Element, link: str) -> Inertia:
        (mass,) = self._numbers(self._child(element, "mass"), "value", 1)
        if mass == 0:
            return MASSLESS
        values = self._child(element, "inertia")
        xx, xy, xz, yy, yz, zz = (
            self._numbers(values, f"i{axes}", 1, "0")[0]
            for axes in ("xx", "xy", "xz", "yy", "yz", "zz")
        )
        tensor = np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])
        least, middle, most = np.linalg.eigvalsh(tensor)
        if mass < 0 or least < -1e-9 * most:
            self.fail(element, f"link '{link}' has a negative mass or moment of inertia")
        if most > MOMENT_SLACK * (least + middle) + NEGLIGIBLE_MOMENT:
            moments = f"{most:.4g} exceeds {least:.4g} + {middle:.4g}"
            cause = f"link '{link}' has an impossible inertia: its principal moment {moments}"
            self.fail(element, cause)
        if excess := max(most - least - middle, 0):
            tensor += 2 * excess * np.eye(3)
        return Inertia(mass, np.zeros(3), tensor).moved(self._origin(element))

    def _geometry(self, element: Element) -> Solid | Mesh:
        geometry = self._child(element, "geometry")
        if len(geometry) != 1:
            self.fail(geometry, "<geometry> holds one box, cylinder, sphere or mesh")
        shape, pose, color = geometry[0], self._origin(element), self._color(element)
        if shape.tag == "mesh":
            x, y, z = self._numbers(shape, "scale", 3, "1 1 1")
            if 0 in (x, y, z):
                self.fail(shape, "a mesh's scale cannot be zero")
            return Mesh(self._mesh_file(shape), (x, y, z), pose, color)
        if shape.tag == "box":
            kind, (x, y, z) = "box", self._numbers(shape, "size", 3)
        elif shape.tag == "cylinder":
            x = y = 2 * self._numbers(shape, "radius", 1)[0]
            kind, (z,) = "cylinder", self._numbers(shape, "length", 1)
        elif shape.tag == "sphere":
            kind = "ellipsoid"
            x = y = z = 2 * self._numbers(shape, "radius", 1)[0]
        else:
            known = suggestion(shape.tag, ("box", "cylinder", "sphere", "mesh"))
            self.fail(shape, f"unknown shape <{shape.tag}>; {known}")
        if min(x, y, z) <= 0:
            self.fail(shape, f"the sizes of a <{shape.tag}> must be above zero")
        return Solid(kind, (x, y, z), pose, color or DEFAULT_COLOR)

    def _mesh_file(self, element: Element) -> Path:
        name = self._attribute(element, "filename")
        tried = mesh_places(self.path, name)
        found = next(filter(is_file, tried), None)
        if found is None:
            self.fail(element, f"mesh '{name}' is missing; tried {', '.join(map(str, tried))}")
        return found

    def _color(self, element: Element) -> str | None:
        material = element.find("material")
        if material is None:
            return None
        color = next(material.iter("color"), self.colors.get(material.get("name")))
        if color is None:
            return None
        levels = np.clip(self._numbers(color, "rgba", 4)[:3], 0, 1)
        return "#" + bytes(round(255 * level) for level in levels).hex()

    def _joint(self, element: Element, links: dict[str, Link]) -> Joint:
        kind = self._attribute(element, "type")
        if kind not in JOINT_KINDS:
            self.fail(element, f"joint type '{kind}' is unknown; {suggestion(kind, JOINT_KINDS)}")
        parent, child = (self._end(element, end, links) for end in ("parent", "child"))
        axis = np.array([1.0, 0.0, 0.0])
        if kind != "fixed" and (axis_element := element.find("axis")) is not None:
            axis = np.array(self._numbers(axis_element, "xyz", 3, "1 0 0"))
            if not axis.any():
                self.fail(axis_element, "a joint's axis cannot be zero")
        limits = {"lower": -math.inf, "upper": math.inf, "effort": math.inf, "velocity": math.inf}
        if (limit := element.find("limit")) is not None:
            for key in ("effort", "velocity"):
                limits[key] = max(self._numbers(limit, key, 1, "0")[0], 0) or math.inf
            for key in ("lower", "upper") if kind != "continuous" else ():
                (limits[key],) = self._numbers(limit, key, 1, "0")
            if limits["lower"] > limits["upper"]:
                self.fail(limit, "a joint's lower limit cannot be above its upper one")
        mimic = element.find("mimic") if kind != "fixed" else None
        dynamics = element.find("dynamics")
        for tag, key, default in (
            (mimic, "multiplier", "1"),
            (mimic, "offset", "0"),
            (dynamics, "damping", "0"),
            (dynamics, "friction", "0"),
        ):
            if tag is not None:
                (limits[key],) = self._numbers(tag, key, 1, default)
        return Joint(
            element.attrib["name"],
            kind,
            parent,
            child,
            self._origin(element),
            axis / math.hypot(*axis),
            **limits,
            passive=False,
            mimics=None if mimic is None else self._attribute(mimic, "joint"),
        )

    def _end(self, joint: Element, end: str, links: dict[str, Link]) -> str:
        element = self._child(joint, end)
        name = self._attribute(element, "link")
        if name not in links:
            self.fail(element, f"there is no link '{name}'; {suggestion(name, links)}")
        return name

    def _origin(self, element: Element) -> Array:
        origin = element.find("origin")
        if origin is None:
            return np.eye(4)
        position = self._numbers(origin, "xyz", 3, "0 0 0")
        return transform(position, *self._numbers(origin, "rpy", 3, "0 0 0"))

    def _child(self, element: Element, tag: str) -> Element:
        child = element.find(tag)
        if child is None:
            self.fail(element, f"<{element.tag}> needs a <{tag}>")
        return child

    def _attribute(self, element: Element, name: str, default: str | None = None) -> str:
        value = element.get(name, default)
        if value is None:
            self.fail(element, f"<{element.tag}> needs the attribute '{name}'")
        return value

    def _numbers(
        self, element: Element, name: str, count: int, default: str | None = None
    ) -> tuple[float, ...]:
        text = self._attribute(element, name, default)
        try:
            numbers = tuple(float(word) for word in text.split())
        except ValueError:
            numbers = ()
        if len(numbers) != count or not all(map(math.isfinite, numbers)):
            wanted = "a number" if count == 1 else f"{count} numbers"
            self.fail(element, f"{element.tag} {name} is '{text[:80]}'; it must be {wanted}")
        return numbers
