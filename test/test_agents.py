"""Agents in whole runs: they learn the world through Linked Data, and act in it."""

import threading
from pathlib import Path

import pytest
from small_cell import CELL
from tree_text import address, branch, condition, over, query, wait
from web_client import PREFIXES, ROS, TD, Client, Outside, X, until
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ActionEvent, TreeNode, TreeStatus

EXPLORE = "urn:tandem:trees#explore"


def action(binding, construct="CONSTRUCT { :a :is 1 } {}"):
    definition = f"bt:definition [ actn:runBinding [ {binding} ] ]"
    return f"[ a bt:Action ; {definition} ; bt:inputs ( {query(construct)} ) ]"


def tree(name, kind, *children):
    return f":{name} a bt:BehaviorTree ; bt:hasChild {branch(kind, *children)} .\n"


def fetch(iri):
    return f"[ a bt:QueryDomain ; bt:queryUri {address(iri)} ]"


def asked_of(base, pattern):
    return condition(pattern, f"bt:originBase <{base}>")


def drive(x):
    return action(
        'td:rosAction "navigate_to_pose"',
        f"CONSTRUCT {{ [] ros:pose [ ros:pose [ ros:position [ ros:x {x} ] ] ] }} {{}}",
    )


def scenario_with(folder, turtle, agents):
    (folder / "trees.ttl").write_text(PREFIXES + "\n" + turtle)
    (path := folder / "cell.yaml").write_text(
        f"extends: {CELL}\nbehaviours: [trees.ttl]\nagents:\n{agents}"
    )
    return path


def failures(out):
    with Recording(out / "run.h5") as recording:
        return {
            it.agent: it.remark
            for it in recording.table(TreeStatus)
            if it.status == "FAILURE" and it.remark
        }


def test_the_explorer_finds_everything_and_a_robots_agent_only_its_view(tandem, tmp_path):
    seen = query("""CONSTRUCT { :shelf :seenAt ?x }
      { ?s rdfs:label "shelf" ; ldp:contains/ldp:contains/ros:x ?x FILTER(?x > 1) }""")
    report = f"""[ a bt:Message ; bt:queryUri {address("/reports/")} ;
      bt:binding [ http:body [ bt:query {seen} ] ] ]"""
    turtle = tree("scout", "Sequence", f"<{EXPLORE}>", report)
    turtle += tree("learn", "Sequence", wait(1000), f"<{EXPLORE}>")
    paths = ("/world/", "/views/robot/../../world/", "/ajan/agents/scout/knowledge")
    asks = [asked_of(base, "?s a td:Object") for base in ("/views/robot/sparql", "/sparql")]
    turtle += tree("peek", "Priority", *map(fetch, paths), *asks)
    agents = "  scout: {tree: scout}\n  robot: {tree: learn, body: robot}\n"
    agents += "  spy: {tree: peek, body: robot}"
    command = tandem.start_run(
        scenario_with(tmp_path, turtle, agents), "web.port=0", "stop_when_done=false"
    )
    web = Client.of(command)
    until(lambda: web.value("/clock", TD.seconds) > 2)
    scout, robot = (
        web("GET", f"/ajan/agents/{name}/knowledge").graph for name in ("scout", "robot")
    )
    # Agents and controls are not part of the world, so no container leads to them.
    world = "SELECT ?v { GRAPH ?v { ?v a ?kind } FILTER(!REGEX(STR(?v), '/(ajan|controls)/')) }"
    everything = set(web.column(world))
    assert everything - set(map(str, scout.subjects(TD.subscription))) == {
        web.address + "reports/report"
    }
    assert (None, None, TD.Object) in scout and (None, None, TD.Object) not in robot
    assert (None, None, TD.Room) in robot and (None, ROS.ranges, None) in robot
    assert float(robot.value(X.shelf, X.seenAt)) == 2
    assert not any("/world/" in term for fact in robot for term in fact)
    command.process.terminate()
    assert command.result["metrics"]["agents_done"] == 2
    assert failures(command.out)["spy"].endswith("status 403: /sparql is outside /views/robot/")


PYTHON_TREE = """
import py_trees
from tandem_agents.api import Job, Message

def build(agent):
    def look(job):
        reply = yield from agent.call(Message("GET", agent.entry_point + "clock"))
        said = "INSERT { <urn:x:clock> <urn:x:said> ?status } WHERE {}"
        agent.knowledge.update(said, status=reply.status)
        return agent.knowledge.ask("ASK { <urn:x:clock> <urn:x:said> 200 }")

    patience = py_trees.behaviours.TickCounter("<b>patience</b>", 5, py_trees.common.Status.SUCCESS)
    return py_trees.composites.Sequence("In Python", True, [patience, Job("Look", look)])
"""


def test_agents_drive_a_robot_and_a_person_and_the_run_repeats(tandem, tmp_path):
    interrupted = branch("PrioParallel", drive(3), wait(1500))
    turtle = tree("drive", "Sequence", interrupted, wait(3000))
    walk = """CONSTRUCT {
      [] ros:actions ( [ ros:action "walk_to" ; ros:at ( [ ros:x 3 ; ros:y ?y ] ) ] )
    } { BIND(-RAND() AS ?y) }"""
    turtle += tree("walk", "Sequence", f"<{EXPLORE}>", action('td:rosAction "perform"', walk))
    (tmp_path / "own.py").write_text(PYTHON_TREE)
    agents = "  driver: {tree: drive, body: robot}\n  walker: {tree: walk, body: walker}\n"
    agents += "  own: {python: {file: own.py}}"
    scenario = scenario_with(tmp_path, turtle, agents)
    first = tandem.run(scenario, "people.walker={pose: {x: 3, y: 0.8}, tasks: []}", "duration=60")
    again = tandem.start_run(first.out, "web.port=0")
    web = Client.of(again)
    assert web.column("SELECT ?v { ?v a td:Person }")
    assert (first.status, first.result["metrics"]["agents_done"]) == (0, 3), first.result["reason"]
    assert again.result["trace_sha256"] == first.result["trace_sha256"]
    with Recording(first.out / "run.h5") as one, Recording(again.out / "run.h5") as other:
        assert one.table(TreeStatus) == other.table(TreeStatus)
        assert [event.state for event in one.table(ActionEvent)] == ["started", "done"]
        assert "TickCounter" in {node.kind for node in one.table(TreeNode)}
    assert 0.2 < first.result["metrics"]["distance_m"] < 1
    page = (first.out / "report.html").read_text()
    assert page.count("Behaviour tree:") == 3 and "&lt;b&gt;patience" in page


def test_actions_go_over_websockets_and_only_to_allowed_hosts(tandem, tmp_path):
    heard, hung_up = [], threading.Event()

    def handle(socket):
        heard.append(socket.recv())
        if socket.request.path == "/answer":
            return socket.send("<urn:x:a> <urn:x:is> 2 .")
        with pytest.raises(ConnectionClosed):
            socket.recv()
        return hung_up.set()

    with serve(handle, "127.0.0.1", 0) as server, Outside() as forbidden:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.socket.getsockname()[1]}"
        answered = action(f"http:requestURI <ws://{host}/answer>")
        told = over("UntilSuccess", asked_of("/sparql", ":a :is 3"))
        turtle = tree("talk", "Sequence", answered, condition("GRAPH ?g { :a :is 2 }"))
        turtle += tree(
            "leave", "PrioParallel", action(f"http:requestURI <ws://{host}/silent>"), told
        )
        remote = asked_of(f"http://{forbidden.host}/", "")
        turtle += tree(
            "stray", "Priority", remote, action(f"http:requestURI <http://{forbidden.host}/>")
        )
        agents = "\n".join(f"  {name}: {{tree: {name}}}" for name in ("talk", "leave", "stray"))
        settings = (
            "robots.robot=null",
            f"web={{port: 0, allow: {{hosts: ['{host}']}}}}",
            "stop_when_done=false",
        )
        command = tandem.start_run(scenario_with(tmp_path, turtle, agents), *settings)
        web = Client.of(command)
        until(
            lambda: (
                len(heard) == 2
                and (None, X["is"], None) in web("GET", "/ajan/agents/talk/knowledge").graph
            )
        )
        web.create("/reports/", ":a :is 3 .")
        assert until(hung_up.is_set)
        command.process.terminate()
        assert command.result["metrics"]["agents_done"] == 2
    assert "web.allow.hosts" in failures(command.out)["stray"] and not forbidden.heard


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        (
            "  a: {tree: Explor}",
            "cell.yaml:4: agents.a: there is no tree 'Explor'; did you mean 'Explore'",
        ),
        ("  a: {tree: Explore, body: robt}", "cell.yaml:4: agents.a.body is no robot"),
        ("  a: {tree: bad}", "trees.ttl:2: Condition: a syntax error"),
    ],
)
def test_a_faulty_agent_is_refused_before_the_run(tandem, tmp_path, agents, message):
    turtle = tree("bad", "Sequence", "[ a bt:Condition ; bt:query [ bt:sparql 'ASK { ? }' ] ]")
    command = tandem("check", scenario_with(tmp_path, turtle, agents))
    assert (command.status, message in command.stderr) == (2, True), command.stderr


@pytest.mark.long
def test_the_manuals_errand_reaches_the_kitchen(tandem):
    command = tandem.run(
        Path(__file__).parents[1] / "docs/examples/errand.yaml", "robots.robot.camera=null"
    )
    assert command.status == 0, command.result["reason"]
    with Recording(command.out / "run.h5") as recording:
        end = recording.state_at(recording.sim_seconds)
    assert end.poses[0, end.names.index("robot"), :2] == pytest.approx([2.6, 5.1], abs=0.3)
