"""The behaviour tree of a search."""

from py_trees.behaviour import Behaviour
from py_trees.composites import Selector, Sequence

from tandem_agents.care_behaviours import Ask, RaiseAlert, Relay, ReportWell
from tandem_agents.mission import Mission
from tandem_agents.person_behaviours import (
    Approach,
    ChooseVantage,
    Confirm,
    Reconsider,
    SettlePosture,
    SomebodySeen,
)
from tandem_agents.search_behaviours import ChooseViewpoint, Drive, ReportNobody, Scan, Sense


def search_tree(mission: Mission) -> Behaviour:
    """The root, to be ticked until `mission.done`.

    Composites without memory start from their first child at every tick. That is how a sighting
    pre-empts the search.
    """
    call = [RaiseAlert("Raise alert", mission), Relay("Relay", mission)]
    conclude = [ReportWell("Report well", mission), Sequence("Call care-giver", True, call)]
    check = [
        Confirm("Confirm", mission),
        ChooseVantage("Choose vantage", mission),
        Approach("Approach", mission),
        SettlePosture("Settle posture", mission),
        Ask("Ask", mission),
        Selector("Conclude", True, conclude),
    ]
    attempt = [Sequence("Check on person", True, check), Reconsider("Reconsider", mission)]
    attend = [SomebodySeen("Somebody seen?", mission), Selector("Attempt", True, attempt)]
    visit = [
        ChooseViewpoint("Choose viewpoint", mission),
        Drive("Drive", mission),
        Scan("Scan", mission),
    ]
    priorities = [
        Sequence("Attend", False, attend),
        Sequence("Visit viewpoint", True, visit),
        ReportNobody("Report nobody", mission),
    ]
    return Sequence("Search", False, [Sense("Sense", mission), Selector("Act", False, priorities)])
