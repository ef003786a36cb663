"""What the Turtle writer writes, an independent reader reads back unchanged in meaning."""

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, Literal, NamedNode, Triple
from rdflib.compare import isomorphic

from tandem_core.resources import resource
from tandem_rdf import syntax
from tandem_rdf.turtle import turtle_text
from tandem_rdf.vocabulary import BT, OWN, RDF, XSD

BASE = f"{OWN}/files/tree.ttl"
BLANKS = st.sampled_from([BlankNode(f"b{number}") for number in range(4)])
NAMES = st.sampled_from(
    [
        BT.Wait,
        BT["odd.name."],
        RDF.nil,
        *map(NamedNode, (OWN, f"{OWN}/", f"{OWN}/a/b#c", "urn:x:é")),
    ]
)
LITERALS = st.one_of(
    st.text('"\\\n\r\t aé😀').map(Literal),
    st.integers().map(Literal),
    st.sampled_from(
        [Literal(True), Literal("hi", language="en"), Literal("2.5", datatype=XSD.decimal)]
    ),
)
KEYS = st.sampled_from([RDF.first, RDF.rest, RDF.type, BT.hasChild])
TRIPLES = st.builds(Triple, BLANKS | NAMES, KEYS, BLANKS | NAMES | LITERALS)


def survives(statements):
    plain = syntax.serialise(statements, syntax.N_TRIPLES)
    written = rdflib.Graph().parse(data=turtle_text(statements), format="turtle", publicID=BASE)
    return isomorphic(written, rdflib.Graph().parse(data=plain, format="nt"))


@given(st.lists(TRIPLES, max_size=10))
def test_any_graph_survives(triples):
    assert survives(triples)


@pytest.mark.parametrize("name", ["work", "by_hand", "explorer"])
def test_a_shipped_tree_survives_and_needs_no_labels(name):
    quads = [quad for quad, _ in syntax.read_file(resource(f"config/agents/{name}.ttl"), BASE)]
    assert survives(quads)
    assert "_:b" not in turtle_text(quads).replace("_:b ", "")


def test_a_chain_deeper_than_the_stack_is_written():
    chain = [
        Triple(BlankNode(f"n{it}"), BT.hasChild, BlankNode(f"n{it + 1}")) for it in range(3000)
    ]
    assert len(syntax.parse(turtle_text(chain).encode(), syntax.TURTLE, BASE)) == 3000
