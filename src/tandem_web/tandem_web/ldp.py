"""Answers requests for resources by the rules of the Linked Data Platform 1.0."""

import hashlib
import re
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, Triple

from tandem_core.errors import InputError, suggestion
from tandem_rdf import syntax
from tandem_rdf.http import Message, Refusal
from tandem_rdf.vocabulary import LDP, OWN, RDF, TD
from tandem_web.resources import Commit, Resource, Respond, Site

READS = ("GET", "HEAD", "OPTIONS")
OFFERS = (syntax.TURTLE, syntax.JSON_LD, syntax.N_TRIPLES)
MESSAGE_FORMATS = (syntax.TURTLE, syntax.JSON_LD)
SUBSCRIPTIONS, CONSTRAINTS = "/subscriptions/", "/constraints"
_CONSTRAINTS_TEXT = """\
What a client may create and change

- A resource's Allow header lists its methods.
- Types that the server gave, ldp:contains and td:subscription belong to the server. A PUT may
  repeat them or leave them out, and may not change them.
- A position takes ros:x, ros:y and ros:z, and an orientation ros:w too, and nothing else.
- A new object needs td:model or td:size. A goal has the fields of its action's td:example.
- An object's properties take td:color, td:size and, if it is loose, td:kilograms.
- A zone takes ros:points. A control takes the fields that it shows.
- Resources below /reports/ hold any statements. Only there can a client create a container.
- A WebHook's td:callback must be on a host that the scenario's web.allow.hosts lists.
"""


def handle(site: Site, request: Message, respond: Respond) -> None:
    """Responds at once, or in a later tick when the simulation has to act first."""
    resource = site.resources.get(request.path)

    def with_headers(response: Message) -> None:
        respond(replace(response, headers=_headers(resource, request, response) | response.headers))

    try:
        site.refresh()
        if resource is None:
            _handle_absent(site, request, with_headers)
        else:
            _handle(resource, request, with_headers)
    except Refusal as refusal:
        with_headers(refusal.response())
    except InputError as error:
        with_headers(Refusal(422, str(error)).response())


def representation(resource: Resource) -> list[Triple]:
    return resource.managed() + resource.state + _subscriptions(resource)


def check_put(resource: Resource, given: list[Triple]) -> Commit:
    managed = {*resource.managed(), *_subscriptions(resource)}

    def members(triples: list[Triple]) -> set[Triple]:
        return {it for it in triples if it.predicate == LDP.contains and it.subject == resource.iri}

    if members(given) and members(given) != members(resource.managed()):
        raise Refusal(409, "ldp:contains changes only by POST and DELETE")
    state = [triple for triple in given if triple not in managed]
    for triple in state:
        is_model = triple.predicate == RDF.type and str(triple.object).startswith(f"<{LDP.prefix}")
        if triple.subject == resource.iri and (is_model or triple.predicate == TD.subscription):
            raise Refusal(409, f"the server manages {triple.predicate} {triple.object}")
    return resource.check_put(state)


def _handle(resource: Resource, request: Message, respond: Respond) -> None:
    method = request.method
    if method not in (*READS, *resource.writes):
        raise Refusal(405, f"{resource.path} takes {', '.join((*READS, *resource.writes))}")
    if method == "OPTIONS":
        respond(Message(status=204))
    elif method in READS:
        respond(_read(resource, request))
    elif method == "PUT":
        commit = check_put(resource, resource.site.read(request, resource.iri.value))
        _check_conditions(resource, request)
        commit(respond)
    else:
        _check_conditions(resource, request)
        resource.post(request, respond) if method == "POST" else resource.delete(respond)


def _read(resource: Resource, request: Message) -> Message:
    media_type, triples = request.preferred(OFFERS), representation(resource)
    digest = _digest(triples)
    headers = {"etag": f'"{digest}-{OFFERS.index(media_type)}"', "vary": "Accept"}
    if not _matches(request.headers.get("if-match", "*"), digest):
        raise Refusal(412, "the resource has changed since that ETag was given")
    known = request.headers.get("if-none-match", "")
    if known == "*" or headers["etag"] in known:
        return Message(status=304, headers=headers)
    headers["content-type"] = media_type
    return Message(status=200, headers=headers, body=syntax.serialise(triples, media_type))


def _handle_absent(site: Site, request: Message, respond: Respond) -> None:
    path = request.path
    above, _, name = path.rstrip("/").rpartition("/")
    parent = site.resources.get(above + "/")
    if path == CONSTRAINTS and request.method in READS:
        headers = {"content-type": "text/plain"}
        respond(Message(status=200, headers=headers, body=_CONSTRAINTS_TEXT.encode()))
    elif path + "/" in site.resources:
        respond(Message(status=308, headers={"location": f"{OWN}{path}/"}))
    elif request.method == "PUT" and (create := getattr(parent, "put_new", None)):
        if "if-match" in request.headers:
            raise Refusal(412, f"there is no {path[:200]} to match")
        create(path.removeprefix(above + "/"), request, respond)
    elif site.has_had(path):
        raise Refusal(410, f"{path} has been deleted")
    else:
        hint = f"; {suggestion(name, parent.children)}" if parent and parent.children else ""
        raise Refusal(404, f"there is no {path[:200]}{hint}")


def _check_conditions(resource: Resource, request: Message) -> None:
    wanted, unwanted = request.headers.get("if-match"), request.headers.get("if-none-match")
    if wanted is None and unwanted is None:
        return
    digest = _digest(representation(resource))
    if not _matches(wanted or "*", digest):
        raise Refusal(412, "the resource has changed since that ETag was given")
    if unwanted and _matches(unwanted, digest):
        raise Refusal(412, "the resource exists, and If-None-Match rules that out")


def _matches(tags: str, digest: str) -> bool:
    """The tag of any of a state's formats stands for that state."""
    return tags.strip() == "*" or digest in re.findall(r'"(\w+)-\d"', tags)


def _digest(triples: list[Triple]) -> str:
    return hashlib.sha256("\n".join(map(str, triples)).encode()).hexdigest()[:20]


def _headers(resource: Resource | None, request: Message, response: Message) -> dict[str, str]:
    links, headers = [], {}
    if resource is not None:
        model = LDP.BasicContainer if resource.is_container else LDP.RDFSource
        links += [f'{kind}; rel="type"' for kind in (LDP.Resource, model)]
        headers["allow"] = ", ".join((*READS, *resource.writes))
        if "POST" in resource.writes:
            headers["accept-post"] = ", ".join(syntax.FORMATS)
    if request.method not in READS and 400 <= response.status < 500:
        links.append(f'<{OWN}{CONSTRAINTS}>; rel="{LDP.constrainedBy.value}"')
    return headers | ({"link": ", ".join(links)} if links else {})


def _subscriptions(resource: Resource) -> list[Triple]:
    own = resource.iri.value
    ways = (
        ("websocket", TD.WebSocketSubscription, "ws" + own.removeprefix("http")),
        ("webhook", TD.WebHookSubscription, OWN + SUBSCRIPTIONS),
    )
    triples = []
    for name, kind, address in ways:
        way = NamedNode(f"{own}#{name}")
        triples += [Triple(resource.iri, TD.subscription, way), Triple(way, RDF.type, kind)]
        triples.append(Triple(way, TD.address, NamedNode(address)))
        triples += [Triple(way, TD.messageFormat, Literal(each)) for each in MESSAGE_FORMATS]
        triples.append(Triple(way, TD.messageContent, TD.StateOfChangedResource))
    return triples
