"""The namespaces of the terms that Tandem reads and writes."""

import re

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

Node = NamedNode | BlankNode
Term = NamedNode | BlankNode | Literal | Triple

# A run's address as its nodes know it. The server swaps it for the real one on the way in and out,
# so that the port has no effect on a run.
OWN = "http://tandem.invalid"
AGENTS, BEHAVIOURS = "/ajan/agents/", "/ajan/behaviours"


class Namespace:
    """`BT.Action`, or `BT["Action"]`, is that term."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    def __getitem__(self, name: str) -> NamedNode:
        return NamedNode(self.prefix + name)

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, self[name])
        return self[name]


ACTN = Namespace("http://www.ajan.de/actn#")
AJAN = Namespace("http://www.ajan.de/ajan-ns#")
BT = Namespace("http://www.ajan.de/behavior/bt-ns#")
HTTP = Namespace("http://www.w3.org/2006/http#")
LDP = Namespace("http://www.w3.org/ns/ldp#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
ROS = Namespace("urn:tandem:ros#")
SP = Namespace("http://spinrdf.org/sp#")
STRIPS = Namespace("http://www.ajan.de/behavior/strips-ns#")
TD = Namespace("urn:tandem:ns#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

PREFIXES = {
    "ajan": AJAN.prefix,
    "ldp": LDP.prefix,
    "rdf": RDF.prefix,
    "rdfs": RDFS.prefix,
    "ros": ROS.prefix,
    "td": TD.prefix,
    "xsd": XSD.prefix,
}


def text_of(term: Term) -> str:
    """An IRI without its brackets, or a literal without its quotes."""
    return str(term) if isinstance(term, Triple) else term.value


def local_name(term: Term) -> str:
    """The end of an IRI, for messages and labels."""
    return re.split("[#/:]", text_of(term).rstrip("/"))[-1]
