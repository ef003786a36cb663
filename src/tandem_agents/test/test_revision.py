"""Trees that are changed, in a later file or while they run."""

import pytest
from agent_bench import Bench
from tree_text import PREFIXES, branch, condition, mark, wait

from tandem_agents.ajan.library import Library
from tandem_agents.ajan.revision import revise
from tandem_core.errors import InputError
from tandem_rdf import syntax
from tandem_rdf.vocabulary import OWN

SLOW = ":step a bt:Wait ; bt:milliseconds 1e6 ."


def change(bench, text):
    quads = syntax.parse((PREFIXES + text).encode(), syntax.TURTLE, OWN)
    revise(bench.host, [bench.agent], quads)


def test_a_running_tree_starts_over_and_its_task_is_judged_by_the_new_one(tmp_path):
    bench = Bench(tmp_path, branch("Sequence", mark("a"), ":step"), SLOW)
    assert bench.run(5) is None
    change(bench, f":step a bt:Sequence ; bt:hasChildren ( {mark('b')} ) .")
    assert (bench.run(), bench.log) == (True, "aab")


def test_a_tree_that_does_not_use_the_changed_node_goes_on(tmp_path):
    bench = Bench(tmp_path, branch("Sequence", mark("a"), wait(200)), SLOW)
    bench.run(5)
    change(bench, ":step a bt:Fail .")
    assert (bench.run(), bench.log) == (True, "a")


def test_a_faulty_revision_changes_nothing(tmp_path):
    bench = Bench(tmp_path, branch("Sequence", mark("a"), ":step"), SLOW)
    bench.run(5)
    library = bench.host.library
    with pytest.raises(InputError, match="a syntax error"):
        change(bench, f":step a bt:Invert ; bt:hasChild {condition('?a ?b')} .")
    assert (bench.host.library, bench.run(5), bench.log) == (library, None, "a")


def test_a_tree_that_had_ended_runs_again(tmp_path):
    bench = Bench(tmp_path, mark("a"))
    bench.run()
    change(bench, f":tree a bt:BehaviorTree ; bt:hasChild {mark('b')} .")
    bench.agent.tick()
    assert bench.log == "ab"


def test_the_event_that_started_a_run_starts_the_new_tree_too(tmp_path):
    template = """:template a ajan:AgentTemplate ;
      ajan:endpoint [ ajan:capability "go" ; ajan:event :wish ] ;
      ajan:behavior [ ajan:trigger :wish ; ajan:bt :errand ] .
    :errand a bt:BehaviorTree ; bt:hasChild [ a bt:Sequence ;
      bt:hasChildren ( [ a bt:HandleEvent ; ajan:event :wish ] :step ) ] ."""
    bench = Bench(tmp_path, wait(1e6), template + SLOW)
    bench.post("go", ":a :b :c .")
    bench.run(5)
    change(bench, f":step a bt:Sequence ; bt:hasChildren ( {mark('b')} ) .")
    bench.run(5)
    assert bench.log == "b"


@pytest.mark.parametrize(
    ("marker", "values"),
    [("[] a td:Revision .", {"2", "3", "4"}), ("", {"1", "2", "3", "4"})],
)
def test_only_a_revision_replaces_and_it_spares_what_others_use(tmp_path, marker, values):
    (tmp_path / "a.ttl").write_text(
        f"{PREFIXES} :a :p [ :v 1 ], _:s . _:s :v 2 . :b :p _:s ; :v 3 ."
    )
    (tmp_path / "b.ttl").write_text(f"{PREFIXES} {marker} :a :p [ :v 4 ] .")
    statements = Library([tmp_path / "a.ttl", tmp_path / "b.ttl"]).statements
    assert {it.object.value for it in statements if it.predicate.value == "urn:x:v"} == values
