"""Outside programs explore and command a running world over the web."""

import json
import socket
import threading
from contextlib import ExitStack
from urllib.parse import quote, urlsplit

import pytest
from rdflib import RDF, URIRef
from small_cell import CELL, NAVIGATE, PART, SHELF, goal
from web_client import (
    JSON_LD,
    PATIENCE,
    PREFIXES,
    ROS,
    TD,
    TURTLE,
    Client,
    Outside,
    X,
    graph_of,
    until,
)
from websockets.sync.client import connect

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
hanging = threading.Event()


@pytest.fixture(scope="module")
def forbidden():
    with Outside() as server:
        yield server


@pytest.fixture(scope="module")
def allowed(forbidden):
    def answer(path, _body):
        rows = {
            "head": {"vars": ["v"]},
            "results": {"bindings": [{"v": {"type": "literal", "value": "far"}}]},
        }
        if path == "/hang":
            hanging.wait(PATIENCE)
        return {
            "/sparql": (
                200,
                {"Content-Type": "application/sparql-results+json"},
                json.dumps(rows).encode(),
            ),
            "/data": (200, {"Content-Type": TURTLE}, b'<urn:x:a> <urn:x:is> "loaded" .'),
            "/context": (200, {"Content-Type": JSON_LD}, b'{"@context": {"is": "urn:x:is"}}'),
            "/away": (302, {"Location": f"http://{forbidden.host}/"}, b""),
        }.get(path, (204, {}, b""))

    with Outside(answer) as server:
        yield server
        hanging.set()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    above = tmp_path_factory.mktemp("files")
    (above / "open").mkdir()
    for name in ("open/data.ttl", "closed.ttl"):
        (above / name).write_text('<urn:x:b> <urn:x:is> "filed" .')
    (above / "open" / "link.ttl").symlink_to(above / "closed.ttl")
    return above / "open"


@pytest.fixture(scope="module")
def web(tandem, allowed, folder):
    allow = f"web.allow={{hosts: ['{allowed.host}'], folders: ['{folder}']}}"
    command = tandem.start_run(CELL, "web.port=0", allow)
    yield Client.of(command)
    command.process.terminate()
    assert command.status == 143
    assert "Traceback" not in command.stderr


def subscribe(web, path, query=""):
    return connect(
        "ws" + web.iri(path).removeprefix("http") + query, open_timeout=PATIENCE, proxy=None
    )


def hear(subscription, wanted, media_type=TURTLE):
    while not (found := wanted(graph_of(subscription.recv(PATIENCE), media_type))):
        pass
    return found


def goes_on(web):
    now = web.value("/clock", TD.seconds)
    return until(lambda: web.value("/clock", TD.seconds) > now + 0.5)


def test_a_moved_shelf_is_seen_by_the_lidar_and_takes_its_sign_along(web):
    def ahead():
        graph = web("GET", "/world/robots/robot/sensors/lidar").graph
        ranges = list(graph.items(next(graph.objects(None, ROS.ranges), RDF.nil)))
        return ranges and float(ranges[len(ranges) // 2])

    before = until(ahead)
    assert web("PUT", SHELF, "<> ros:x 2 ; ros:y 0 ; ros:z 0 .").status == 204
    assert web.value("/world/objects/sign/pose/position", ROS.y) == 0
    assert until(lambda: ahead() < before - 1) and ahead() == pytest.approx(before - 2.15, abs=0.1)
    assert web("PUT", SHELF, "<> ros:x 2 ; ros:y 1.5 ; ros:z 0 .").status == 204


def test_a_spawned_part_falls_and_can_be_removed(web):
    with subscribe(web, "/world/objects/", "?format=" + quote(JSON_LD)) as subscription:
        part = web.create("/world/objects/", PART, Slug="shelf")
        position = URIRef(part + "pose/position")
        assert hear(
            subscription,
            lambda it: abs(float(it.value(position, ROS.z) or 1) - 0.05) < 0.002,
            JSON_LD,
        )
        assert web.value(part + "body/mass", TD.kilograms) == 0.2
        assert web("DELETE", part).status == 204
        assert hear(subscription, lambda it: (URIRef(part), RDF.type, TD.Deleted) in it, JSON_LD)
    assert web("GET", position).status == 410
    cup = web.create(
        "/world/objects/", "[] td:model 'cup' ; rdfs:label 'mug' ; td:position [ ros:x 3 ] ."
    )
    assert cup == str(web.iri("/world/objects/mug/"))
    assert web("DELETE", cup).status == 204


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("PUT", SHELF, "<> ros:x 1 .", 409, "needs all of"),
        ("PUT", SHELF, "<> ros:x 'NaN' ; ros:y 0 ; ros:z 0 .", 422, "finite"),
        ("PUT", SHELF, "\n<> ros:x", 400, "body:2:"),
        ("PUT", SHELF, " " * 2**20, 413, "size"),
        ("PUT", "/world/objects/sign/pose/position", "", 405, "takes GET"),
        ("DELETE", "/world/robots/robot/", None, 405, "takes GET"),
        ("GET", "/world/objects/shelv/", None, 404, "did you mean 'shelf/'"),
        ("POST", "/world/objects/", "<> td:model 'care_robot' .", 422, "no object"),
        ("POST", "/world/objects/", "<> td:size [ ros:x 1 ] .", 422, "size.1"),
        ("POST", NAVIGATE, "<> ros:pos [] .", 422, "did you mean 'pose'"),
        ("POST", NAVIGATE, "<> :pose 1 .", 422, "one subject"),
        (
            "POST",
            "/ajan/agents/",
            "[] a ajan:AgentInitialisation ; ajan:agentId '../x' .",
            422,
            "agentId",
        ),
    ],
    ids=range(12),
)
def test_a_bad_request_is_explained(web, method, path, body, status, cause):
    reply = web(method, path, body)
    assert (reply.status, cause in reply.error) == (status, True), reply.body


def test_what_is_no_http_is_refused(web):
    with socket.create_connection(urlsplit(web.address).netloc.split(":")) as client:
        client.sendall(b"GET /\xff HTTP/1.1\r\n\r\n")
        assert b" 400 " in client.recv(20)


def test_other_names_and_other_sites_are_refused(web):
    assert web("GET", "/", Host="elsewhere.example").status == 403
    assert web("DELETE", "/world/objects/shelf/", Origin="http://elsewhere.example").status == 403
    by_name = Client(web.address.replace("127.0.0.1", "localhost"))
    assert by_name.value("/", TD.sparql) == by_name.address + "sparql"


def test_sparql_reads_and_changes_the_world(web):
    assert web.column("SELECT ?v { ?v a td:Robot }") == [web.address + "world/robots/robot/"]
    assert len(web.column("SELECT ?v { ?v a td:Joint }")) == 4
    where = f"<{web.iri(SHELF)}> ros:x ?x"
    move = f"DELETE {{ {where} }} INSERT {{ {where.replace('?x', '?v')} }}"
    move += f"WHERE {{ {where} BIND(?x + 0.5 AS ?v) }}"
    assert web.sparql(update=move).status == 204
    asked = web(
        "GET", "/sparql?query=" + quote(f"{PREFIXES} SELECT ?x {{ {where} }}"), Accept="text/csv"
    )
    assert asked.body.split() == [b"x", b"2.5"]
    assert web.sparql(update="INSERT DATA { GRAPH :g { :c :is 1.50 } :d :is 2 }").status == 204
    assert (
        web.sparql(update="INSERT DATA { :e :is 3 } ; DELETE WHERE { ?s a td:Wall }").status == 409
    )
    assert web.column("SELECT ?v { GRAPH :g { :c ?p ?v } }") == ["1.5"]
    assert web.sparql(update="DELETE WHERE { :c :is ?o } ; DELETE DATA { :d :is 2 }").status == 204
    assert not web.sparql(
        query="CONSTRUCT { ?s :is ?o } { VALUES ?s { :c :d :e } ?s :is ?o }"
    ).graph


def test_a_bad_or_endless_query_gets_an_error_while_the_run_goes_on(web):
    bad = web.sparql(query="SELECT * {\n?s ?p }")
    assert (bad.status, "line 2" in bad.error) == (400, True)
    before, endless = web.value("/clock", TD.seconds), web.sparql(query=ENDLESS)
    assert (endless.status, "more than 5 s" in endless.error) == (503, True)
    assert web.value("/clock", TD.seconds) > before
    assert web.column("SELECT ?v { ?room a td:Room ; rdfs:label ?v }") == ["bay"]


def test_service_load_and_contexts_reach_what_is_allowed(web, allowed, folder):
    assert web.column(f"SELECT ?v {{ SERVICE <http://{allowed.host}/sparql> {{ ?s ?p ?v }} }}") == [
        "far"
    ]
    loads = f"LOAD <http://{allowed.host}/data> INTO GRAPH :in ;"
    loads += f"LOAD <{folder.as_uri()}/data.ttl> INTO GRAPH :in"
    assert web.sparql(update=loads).status == 204
    assert web.column("SELECT ?v { GRAPH :in { ?s :is ?v } } ORDER BY ?v") == ["filed", "loaded"]
    document = json.dumps({"@context": f"http://{allowed.host}/context", "@id": "", "is": "known"})
    assert web.value(web.create("/reports/", document, media_type=JSON_LD), X["is"]) == "known"


def test_nothing_reaches_what_is_not_allowed(web, allowed, forbidden, folder):
    there = f"http://{forbidden.host}/"
    files = [f"{folder.as_uri()}/{name}" for name in ("../closed.ttl", "link.ttl")]
    replies = [
        web.sparql(query=f"ASK {{ SERVICE <{there}> {{}} }}"),
        web.sparql(query=f"PREFIX x: <{there}> ASK {{ SERVICEx:a {{ ?s ?p ?o }} }}"),
        *(
            web.sparql(update=f"LOAD <{it}>")
            for it in (there, f"http://{allowed.host}/away", *files)
        ),
        web("POST", "/reports/", json.dumps({"@context": there}), JSON_LD),
        web("POST", "/subscriptions/", f"<> td:resource </clock> ; td:callback <{there}> ."),
    ]
    assert [reply.status for reply in replies] == [403, 400, 403, 502, 502, 502, 403, 403]
    assert all("web.allow" in reply.error for reply in replies[2:])
    assert not forbidden.heard


def test_slow_and_dead_subscribers_hold_up_nobody(web, allowed):
    hooks = [
        web.create(
            "/subscriptions/",
            f"<> td:resource <{NAVIGATE}> ; td:callback <http://{allowed.host}/{name}> .",
        )
        for name in ("hang", "hook")
    ]
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", urlsplit(web.address).port))
        headers = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        headers += f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
        deaf.sendall(f"GET / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
        assert b" 101 " in deaf.recv(20)
        sent = URIRef(web.create(NAVIGATE, goal(0.6, -0.6)))

        def statuses():
            return [
                str(graph_of(body).value(sent, TD.status))
                for path, body in allowed.heard
                if path == "/hook"
            ]

        assert until(lambda: "succeeded" in statuses())
    assert web.value("/world/robots/robot/pose/position", ROS.x) == pytest.approx(0.6, abs=0.2)
    assert [web("DELETE", hook).status for hook in hooks] == [204, 204]


def test_deleting_a_goal_stops_the_robot(web):
    def x():
        return web.value("/world/robots/robot/pose/position", ROS.x)

    start, sent = x(), web.create(NAVIGATE, goal(3.4, -0.6))
    until(lambda: x() > start + 0.2)
    assert web("DELETE", sent).status == 204
    assert goes_on(web) and goes_on(web) and goes_on(web)
    stopped = x()
    assert goes_on(web) and x() == pytest.approx(stopped, abs=0.01)
    assert stopped < 3


def test_subscribers_are_limited(web):
    with ExitStack() as stack:
        for _ in range(256):
            stack.enter_context(subscribe(web, "/world/walls/"))
        assert web("GET", "/", Upgrade="websocket", Connection="Upgrade").status == 429


def outline(*corners):
    return f"<> ros:points ( {' '.join(f'[ ros:x {x} ; ros:y {y} ]' for x, y in corners)} ) ."


def test_a_zone_is_made_changed_and_deleted(web):
    path = "/world/zones/pit"
    assert web("PUT", path, outline((30, 0), (31, 0), (31, 1))).status == 201
    assert web("PUT", path, outline((30, 0), (32, 0), (32, 1))).status == 204
    xs = f"SELECT DISTINCT ?v {{ GRAPH <{web.iri(path)}> {{ [] ros:x ?v }} }} ORDER BY ?v"
    assert list(map(float, web.column(xs))) == [30, 32]
    assert web("DELETE", path).status == 204
    assert web("GET", path).status == 410


def test_an_object_keeps_its_place_and_what_is_fixed_to_it_through_changes(web):
    shelf, sign = "/world/objects/shelf/", "/world/objects/sign/pose/position"
    before = [web.value(path, ROS[axis]) for path in (SHELF, sign) for axis in "xyz"]
    wider = '<> td:color "#102030" ; td:size [ ros:x 0.8 ; ros:y 0.4 ; ros:z 1 ] .'
    assert web("PUT", shelf + "body/properties", wider).status == 204
    assert web("DELETE", shelf).status == 204
    assert web("GET", sign).status == 410
    assert web.create("/world/objects/", f"<> td:restores <{shelf}> .") == str(web.iri(shelf))
    assert web.value(shelf + "body/properties", TD.color) == "#102030"
    assert (
        web("GET", shelf + "body/shapes")
        .graph.value(web.iri(shelf + "body/shapes#0.size"), ROS.x)
        .toPython()
        == 0.8
    )
    until(
        lambda: [web.value(path, ROS[axis]) for path in (SHELF, sign) for axis in "xyz"] == before
    )


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("PUT", "/world/zones/flat", outline((0, 0), (1, 1), (2, 2)), 422, "encloses no area"),
        ("PUT", "/world/zones/two", outline((0, 0), (1, 1)), 422, "3 to 1,000 corners"),
        ("PUT", "/world/zones/vast", outline((0, 0), (9e3, 0), (0, 9)), 422, "longer than"),
        ("PUT", "/world/zones/9", outline((0, 0), (1, 0), (0, 1)), 400, "starts with a letter"),
        ("PUT", "/world/objects/shelf/body/properties", "<> td:kilograms 1 .", 409, "a fixed"),
        ("PUT", "/world/objects/shelf/body/properties", '<> td:color "red" .', 422, "color"),
        ("PUT", "/world/objects/shelf/body/properties", "<> td:size [ ros:x 1 ] .", 422, "above 0"),
        ("PUT", "/world/objects/shelf/body/properties", "<> td:colour 1 .", 422, "color"),
        ("POST", "/world/objects/", "<> td:restores <urn:x:no> .", 422, "a deleted object"),
        ("PUT", "/controls/robots/robot/velocity", "<> ros:linear [ ros:x 1e9 ] .", 422, "finite"),
        ("POST", "/ajan/behaviours", "[] a bt:Fail .", 422, "by its IRI"),
        ("POST", "/ajan/behaviours", ":a a bt:Invert ; bt:hasChild :a .", 422, "below itself"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(web, method, path, body, status, cause):
    reply = web(method, path, body)
    assert (reply.status, cause in reply.error) == (status, True), reply.error
