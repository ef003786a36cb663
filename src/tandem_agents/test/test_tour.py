from tandem_agents.ports import Progress
from tandem_agents.tour import Tour


class ScriptedDriver:
    def __init__(self, outcomes):
        self.outcomes, self.time, self.goals, self.events = list(outcomes), 0.0, [], []

    def now(self):
        return self.time

    def drive_to(self, goal):
        self.goals.append(tuple(goal))

    def progress(self):
        return self.outcomes.pop(0)

    def report(self, kind, text, place=None):
        self.events.append((kind, text))


def test_a_goal_is_tried_again_and_a_hopeless_one_does_not_end_the_tour():
    failed, arrived = Progress.FAILED, Progress.ARRIVED
    robot = ScriptedDriver([Progress.DRIVING, failed, arrived, failed, failed, failed, arrived])
    tour = Tour(robot, [(1, 0), (2, 0), (3, 0)])
    while not tour.done and robot.time < 60:
        tour.tick()
        robot.time += 0.1
    assert robot.goals == [(1, 0)] * 2 + [(2, 0)] * 3 + [(3, 0)]
    assert robot.events == [
        ("goal_sent", "goal 1"),
        ("goal_reached", "goal 1"),
        ("goal_sent", "goal 2"),
        ("goal_failed", "goal 2"),
        ("goal_sent", "goal 3"),
        ("goal_reached", "goal 3"),
        ("done", "2 of 3 goals reached"),
    ]
