"""The client's side of the SPARQL protocol."""

from typing import Any

from pyoxigraph import QueryResultsFormat, QuerySolutions, parse_query_results

from tandem_core.errors import InputError
from tandem_core.json_file import read_json
from tandem_rdf import syntax
from tandem_rdf.blanks import Blanks
from tandem_rdf.http import Message, Refusal
from tandem_rdf.sparql.base import rows_of
from tandem_rdf.sparql.patterns import Row
from tandem_rdf.sparql.query import Remote

QUERY, UPDATE = "application/sparql-query", "application/sparql-update"
JSON_RESULTS, XML_RESULTS = "application/sparql-results+json", "application/sparql-results+xml"
ANY_RDF = ", ".join(syntax.FORMATS)


def query_request(endpoint: str, text: str) -> Message:
    accept = f"{JSON_RESULTS}, {XML_RESULTS}, {syntax.TURTLE}, {syntax.N_TRIPLES}"
    return Message("POST", endpoint, {"content-type": QUERY, "accept": accept}, text.encode())


def update_request(endpoint: str, text: str) -> Message:
    return Message("POST", endpoint, {"content-type": UPDATE}, text.encode())


def remote_request(remote: Remote) -> Message:
    if remote.query is None:
        return Message("GET", remote.address, {"accept": ANY_RDF})
    return query_request(remote.address, remote.query)


def remote_rows(remote: Remote, response: Message, blanks: Blanks) -> list[Row]:
    """What SERVICE or LOAD has brought."""
    try:
        if not response.ok:
            raise InputError(response.fault)
        if remote.query is None:
            quads = blanks.relabel(response.statements(remote.address))
            return [dict(zip("spo", quad, strict=False)) for quad in quads]
        if isinstance(rows := read_results(response), bool):
            raise InputError("it answered a SELECT with a truth value")
        return rows
    except (InputError, Refusal) as error:
        if remote.silent:
            return [{}]
        raise InputError(f"{remote.address}: {error}") from None


def read_results(response: Message) -> list[Row] | bool:
    is_xml = response.body.lstrip().startswith(b"<")
    try:
        if not is_xml:
            read_json(response.body)
        results: Any = parse_query_results(
            response.body, QueryResultsFormat.XML if is_xml else QueryResultsFormat.JSON
        )
        return rows_of(results) if isinstance(results, QuerySolutions) else bool(results)
    except (SyntaxError, OSError, ValueError) as error:
        raise InputError(f"the reply is no SPARQL result: {str(error)[:200]}") from None
