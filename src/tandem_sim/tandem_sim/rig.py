"""A simulation as a controller meets it: readings out, commands in, a tick at a time."""

from tandem_core.frames import Array
from tandem_core.signals import ArmSignals, Commands, Readings, place_and_angles
from tandem_sim.simulation import Simulation


class Rig:
    """`objects` holds the tracker's latest report of each. `tracked` names all that it knows."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, scenario = simulation, simulation.scenario
        self.tick_seconds = scenario.physics.tick
        self.signals: dict[str, ArmSignals] = {
            n: it.arm.signals for n, it in simulation.arms.items()
        }
        objects = scenario.world.objects
        self.tracked = [name for name, it in objects.items() if it.moves and scenario.tracker]
        self.objects: dict[str, Array] = {}

    def readings(self) -> Readings:
        arms = {name: it.reading() for name, it in self.simulation.equipment.items()}
        return Readings(self.simulation.time, arms, self.objects)

    def command(self, commands: Commands) -> None:
        simulation = self.simulation
        for arm, command in commands.items():
            simulation.equipment[arm].command(command, simulation.time, self.tick_seconds)

    def step(self) -> None:
        self.simulation.step()
        if seen := self.simulation.sightings.get(None):
            self.objects = self.objects | {
                n: place_and_angles(it) for n, it in seen.objects.items()
            }
