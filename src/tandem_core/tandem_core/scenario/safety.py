"""The figures behind the protective distance of ISO/TS 15066."""

from pydantic import Field

from tandem_core.scenario.values import File, Spec


class Safety(Spec):
    """Every run with people is scored by these. A robot that `keeps_distance` also acts on them."""

    person_speed: float = Field(default=1.6, ge=0, le=5)
    """Metres per second at which a person may come closer."""
    reaction_time: float = Field(default=0.2, ge=0, le=5)
    """Seconds from a person's move until a robot brakes."""
    intrusion: float = Field(default=0.2, ge=0, le=2)
    """Metres that a part of the body may get past the sensors unnoticed."""
    person_uncertainty: float = Field(default=0.05, ge=0, le=1)
    """Metres, of a person's sensed position."""
    robot_uncertainty: float = Field(default=0.02, ge=0, le=1)
    """Metres, of the robot's own position."""
    arm_braking: float = Field(default=2.5, ge=0.1, le=100)
    """Metres per second squared of a bolted arm. A mobile robot brakes as its drive does."""
    body_regions: File | None = None
    """Force limits, springs and masses of the body. Left out, the shipped table."""
