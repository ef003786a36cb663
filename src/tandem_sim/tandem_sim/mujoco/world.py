"""A scene as a MuJoCo model."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import mujoco
import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, pose_row_of
from tandem_core.materials import FLOOR, FLOOR_FRICTION, OBJECT_FRICTION
from tandem_core.scenario.mechanism import JointModel
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.figure import Figure
from tandem_geometry.inertia import Inertia
from tandem_geometry.mesh_file import read_mesh
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Joint, Mesh
from tandem_sim.mujoco.contact_law import FIRM, dead_solref, pair_parameters
from tandem_sim.scene import Body, Scene, segment_inertia

# A type and an affinity. What is driven meets only what can yield, as in Gazebo.
FIXED, LOOSE, DRIVEN = (1, 0), (2, 7), (4, 0)
# They end the names of a flexible joint's spring, and of a servo's flywheel and clutch.
SPRING, SERVO = "#spring", "#servo"
FLYWHEEL_INERTIA = 1e5
_RIGID = (0.9999, 0.9999, 0.001, 0.5, 2.0)
_GEOMS = mujoco.mjtGeom


@dataclass(frozen=True)
class Piece:
    """A geom: its name in contacts, whose material it has, and whether it moves."""

    part: str
    owner: str
    group: tuple[int, int]


def compile_world(scene: Scene) -> tuple[Any, list[Piece]]:
    """The model, and each geom's piece. Free bodies are at the origin, and yet to be placed."""
    builder = _Builder(scene)
    try:
        model = builder.spec.compile()
    except ValueError as error:
        raise InputError(f"MuJoCo cannot build this world: {error}") from None
    return model, [builder.pieces[int(model.geom(it).name)] for it in range(model.ngeom)]


def _frame(pose: Array) -> dict[str, Array]:
    row = pose_row_of(pose)
    return {"pos": row[:3], "quat": row[[6, 3, 4, 5]]}


def _set_inertia(body: Any, inertia: Inertia) -> None:
    body.explicitinertial, body.mass, body.ipos = True, inertia.mass, inertia.center
    body.fullinertia = inertia.tensor[(0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)]


class _Builder:
    def __init__(self, scene: Scene) -> None:
        self._scene, self.spec = scene, mujoco.MjSpec()
        self.pieces: list[Piece] = []
        self._roundings: list[float] = []
        # Dry friction with this solref leaves a hundredth of a slip after one step.
        self._sticking = (-1.0, -100 / scene.step)
        self.spec.compiler.degree, self.spec.compiler.alignfree = False, False
        self.spec.compiler.balanceinertia = True
        option = self.spec.option
        option.timestep, option.gravity = scene.step, (0, 0, -9.8)
        option.integrator = mujoco.mjtIntegrator.mjINT_DISCRETE
        option.cone, option.fricmix = (
            mujoco.mjtCone.mjCONE_ELLIPTIC,
            mujoco.mjtFricMix.mjFRICMIX_MIN,
        )
        option.disableflags = mujoco.mjtDisableBit.mjDSBL_AUTORESET
        floor = self.spec.worldbody.add_body(name=FLOOR)
        piece = Piece(f"{FLOOR}/body", FLOOR, FIXED)
        self._add_geom(floor, piece, FLOOR_FRICTION, type=_GEOMS.mjGEOM_PLANE, size=(0, 0, 1))
        for body in scene.bodies:
            self._add_body(body)
        for figure in scene.figures:
            self._add_figure(figure)
        for arm in scene.arms:
            self._add_arm(arm)
        self._add_pairs()

    def _add_geom(self, body: Any, piece: Piece, friction: float, **shape: Any) -> None:
        rounding = 0.0
        if shape["type"] == _GEOMS.mjGEOM_BOX:
            # A smaller box that is felt from further away has round edges.
            rounding = min(self._scene.materials.edge_radius(piece.owner), min(shape["size"]) / 2)
            shape["size"] = np.subtract(shape["size"], rounding)
        self._roundings.append(rounding)
        body.add_geom(
            margin=rounding,
            name=str(len(self.pieces)),
            contype=piece.group[0],
            conaffinity=piece.group[1],
            friction=(self._scene.materials.surface(piece.owner, friction).friction, 0, 0),
            solref=dead_solref(self._scene.step),
            solimp=FIRM,
            mass=0,
            **shape,
        )
        self.pieces.append(piece)

    def _shape(self, shape: Solid | Mesh, frame: Array) -> dict[str, Any]:
        placed: dict[str, Any] = _frame(frame @ shape.pose)
        if isinstance(shape, Mesh):
            hull = read_mesh(shape.file).convex_hull.vertices * shape.scale
            mesh = self.spec.add_mesh(name=str(len(self.pieces)), uservert=hull.ravel())
            return placed | {"type": _GEOMS.mjGEOM_MESH, "meshname": mesh.name}
        x, y, z = np.divide(shape.size, 2).tolist()
        if shape.kind == "cylinder":
            return placed | {"type": _GEOMS.mjGEOM_CYLINDER, "size": (max(x, y), z, 0)}
        round_kind = _GEOMS.mjGEOM_SPHERE if x == y == z else _GEOMS.mjGEOM_ELLIPSOID
        kind = _GEOMS.mjGEOM_BOX if shape.kind == "box" else round_kind
        return placed | {"type": kind, "size": (x, y, z)}

    def _add_free(self, name: str, inertia: Inertia, is_driven: bool) -> Any:
        body = self.spec.worldbody.add_body(name=name, gravcomp=float(is_driven))
        body.add_freejoint()
        _set_inertia(body, inertia)
        return body

    def _add_body(self, body: Body) -> None:
        if body.moves:
            element = self._add_free(body.name, body.inertia or body.as_machine(), not body.inertia)
        else:
            # As a mocap body, it can be put elsewhere.
            element = self.spec.worldbody.add_body(name=body.name, mocap=True, **_frame(body.pose))
        group = LOOSE if body.inertia else DRIVEN if body.timetable else FIXED
        for part, solids in body.parts.items():
            piece = Piece(f"{body.name}/{part}", body.owner_of(part), group)
            for solid in (solid for solid in solids if solid.solid):
                shape = self._shape(solid, np.eye(4))
                if body.belt_speed is not None:
                    # Along the belt's x. Surfaces can move only in a model that is compiled so.
                    shape["surfacevel"] = [*solid.pose[0, :3], 0, 0, 0]
                self._add_geom(element, piece, OBJECT_FRICTION, **shape)

    def _add_figure(self, figure: Figure) -> None:
        for segment in figure.segments:
            name = f"{figure.name}/{segment.name}"
            body = self._add_free(name, segment_inertia(segment), is_driven=True)
            for it in segment.capsules:
                shape = {"type": _GEOMS.mjGEOM_CAPSULE, "fromto": (*it.start, *it.end)}
                if np.allclose(it.start, it.end, 0, 1e-6):
                    shape = {"type": _GEOMS.mjGEOM_SPHERE, "pos": it.start}
                piece = Piece(name, figure.name, DRIVEN)
                self._add_geom(body, piece, OBJECT_FRICTION, size=(it.radius, 0, 0), **shape)

    def _add_arm(self, arm: InstalledArm) -> None:
        """It is built in its start posture, in which its loops are closed."""
        urdf, links = arm.urdf, arm.chain.links[:-1]
        bodies: dict[str, Any] = {}
        for link in links:
            joint = urdf.joint_above(link)
            parent, pose = self.spec.worldbody, arm.spec.pose.matrix()
            if joint is not None:
                above, offset = urdf.carrier(joint.parent)
                parent, pose = bodies[above], offset @ joint.pose(arm.start[joint.name])
            body = bodies[link] = parent.add_body(name=f"{arm.name}/{link}", **_frame(pose))
            _set_inertia(body, urdf.merged(link).inertia.made_solid())
            if joint is not None:
                self._add_joint(body, arm, joint)
        for name, link_model in urdf.links.items():
            carrier, frame = urdf.carrier(name)
            piece = Piece(f"{arm.name}/{name}", arm.owner_of(name), LOOSE)
            piece = replace(piece, group=FIXED) if carrier == urdf.root else piece
            for shape in link_model.collisions:
                self._add_geom(
                    bodies[carrier], piece, link_model.friction, **self._shape(shape, frame)
                )
        may_meet = {tuple(pair) for pair in arm.chain.pairs.tolist() if arm.spec.self_collide}
        for (a, first), (b, second) in combinations(enumerate(links), 2):
            if (a, b) not in may_meet:
                self.spec.add_exclude(bodyname1=bodies[first].name, bodyname2=bodies[second].name)
        for loop in arm.spec.all_loops.values():
            (link, frame), other = urdf.carrier(loop.link), urdf.carrier(loop.other)[0]
            self.spec.add_equality(
                type=mujoco.mjtEq.mjEQ_CONNECT,
                objtype=mujoco.mjtObj.mjOBJ_BODY,
                name1=bodies[link].name,
                name2=bodies[other].name,
                data=np.pad((frame @ (*loop.point, 1))[:3], (0, mujoco.mjNEQDATA - 3)),
                solref=dead_solref(self._scene.step),
                solimp=_RIGID,
            )

    def _add_joint(self, body: Any, arm: InstalledArm, joint: Joint) -> None:
        """A flexible joint is two in a row: the rotor's, and the spring's."""
        model, name = arm.spec.all_joints.get(joint.name, JointModel()), f"{arm.name}/{joint.name}"
        kinds = mujoco.mjtJoint
        kind = kinds.mjJNT_SLIDE if joint.kind == "prismatic" else kinds.mjJNT_HINGE
        motor = body.add_joint(name=name, type=kind, axis=joint.axis, ref=arm.start[joint.name])
        motor.armature, motor.damping[0] = model.rotor_inertia, joint.damping
        motor.frictionloss = joint.friction
        motor.solref_friction, motor.solimp_friction = self._sticking, _RIGID
        if joint.lower < joint.upper and np.isfinite([joint.lower, joint.upper]).all():
            motor.range = (joint.lower, joint.upper)
            motor.solref_limit, motor.solimp_limit = dead_solref(self._scene.step), FIRM
        if model.stiffness is not None:
            spring = body.add_joint(name=name + SPRING, type=kind, axis=joint.axis)
            spring.stiffness[0], spring.damping[0] = model.stiffness, model.spring_damping
        flywheel = self.spec.worldbody.add_body(name=name + SERVO)
        _set_inertia(flywheel, Inertia(1.0, np.zeros(3), np.eye(3)))
        flywheel.add_joint(name=name + SERVO, armature=FLYWHEEL_INERTIA)
        clutch = self.spec.add_tendon(name=name + SERVO)
        clutch.solref_friction, clutch.solimp_friction = self._sticking, _RIGID
        clutch.wrap_joint(name, 1.0)
        clutch.wrap_joint(name + SERVO, -1.0)

    def _add_pairs(self) -> None:
        materials = self._scene.materials
        made_of: dict[str, list[int]] = {}
        for number, piece in enumerate(self.pieces):
            made_of.setdefault(materials.of.get(piece.owner, ""), []).append(number)
        for names, pair in materials.pairs.items():
            sides = [made_of.get(name, []) for name in sorted(names)]
            for a, b in product(*sides) if len(sides) == 2 else combinations(sides[0], 2):
                first, second = self.pieces[a], self.pieces[b]
                is_one = first.part.partition("/")[0] == second.part.partition("/")[0]
                if LOOSE in (first.group, second.group) and not is_one:
                    parameters = pair_parameters(pair, self._scene.step)
                    margin = self._roundings[a] + self._roundings[b]
                    self.spec.add_pair(
                        geomname1=str(a), geomname2=str(b), condim=3, margin=margin, **parameters
                    )
