"""What the compiled loops keep about bodies and contacts. All is in SI units."""

import numpy as np

# Surfaces rest this far apart, so that the side that a point is on is never in doubt.
SKIN = 5e-6
NOTICED = 3e-6  # nearer than this, two features become a contact
URGENT = 1e-6  # nearer than this, the step is solved again
RECOVERED = 2e-5  # a feature that is this deep inside is still pushed back out
ASLEEP = 100  # steps of stillness after which a body is left out
MOST_CONTACTS = 2048

VERTICES, EDGES, FACES = 0, 1, 2
# Kinds of contact. The last two are planes that are given from outside.
VERTEX_FACE, EDGE_EDGE, PLANE, SOFT_PLANE = 0, 1, 2, 3

BODY = np.dtype(
    [
        # Of its own frame in the world, now and after the step that is being tried.
        ("pose", "f8", (4, 4)),
        ("next", "f8", (4, 4)),
        # Of the centre of mass, then the spin, along the world's axes.
        ("velocity", "f8", (6,)),
        ("mass", "f8"),
        ("center", "f8", (3,)),
        ("inertia", "f8", (3, 3)),
        ("inverse_inertia", "f8", (3, 3)),
        ("friction", "f8"),
        ("restitution", "f8"),
        # Its trees of vertices, edges and faces, and a sphere round it.
        ("roots", "i8", (3,)),
        ("middle", "f8", (3,)),
        ("radius", "f8"),
        # The body that it moves with, which is itself unless it has snapped in, and its pose there.
        ("carrier", "i8"),
        ("offset", "f8", (4, 4)),
        ("gravity", "f8"),
        ("drag", "f8"),
        ("wrench", "f8", (6,)),
        # The coupling: where the hand wants it, then stiffness, damping and limit of pull and turn.
        ("goal", "f8", (4, 4)),
        ("goal_velocity", "f8", (6,)),
        ("gains", "f8", (2, 3)),
        ("coupling", "f8", (6,)),
        # A line that it is kept on: one of its poses there, and the direction.
        ("guide", "f8", (4, 4)),
        ("guide_axis", "f8", (3,)),
        # The speed of its hardest impact in the last step, and the other body.
        ("knock", "f8"),
        ("knocked", "i8"),
        ("still", "i8"),
        ("slot", "i8"),
        ("movable", "?"),
        ("solid", "?"),
        ("held", "?"),
        ("guided", "?"),
        ("touching", "?"),
    ],
    align=True,
)

# A point of body `a`, in its frame, that must stay in front of a plane of body `b`, in its frame.
CONTACT = np.dtype(
    [
        ("a", "i8"),
        ("b", "i8"),
        ("kind", "i8"),
        ("feature_a", "i8"),
        ("feature_b", "i8"),
        ("point", "f8", (3,)),
        ("on_plane", "f8", (3,)),
        ("normal", "f8", (3,)),
        # Of a given plane, along its normal, and for a soft one how far it has yet to go.
        ("speed", "f8"),
        ("travel", "f8"),
        ("friction", "f8"),
        ("impulse", "f8"),
        # The speed at which it is to part in the next step.
        ("bounce", "f8"),
        # The distance at the start and end of the step that found it.
        ("before", "f8"),
        ("after", "f8"),
    ],
    align=True,
)

# A contact as the solver has it: along the normal, then along two tangents.
ROW = np.dtype(
    [
        ("slots", "i8", (2,)),
        ("jacobian", "f8", (3, 2, 6)),
        ("least_speed", "f8"),
        ("firmness", "f8"),
        ("friction", "f8"),
        ("impulse", "f8"),
        ("speed", "f8", (3,)),
        ("change", "f8", (3,)),
    ],
    align=True,
)
