"""RML maps JSON, XML and CSV to the same statements."""

import csv
import io
import json
from xml.sax.saxutils import quoteattr

import pytest
from agent_bench import Bench
from hypothesis import given
from hypothesis import strategies as st
from tree_text import address

from tandem_core.errors import InputError

SPACES = """@prefix rr: <http://www.w3.org/ns/r2rml#> .
@prefix rml: <http://semweb.mmlab.be/ns/rml#> .
@prefix ql: <http://semweb.mmlab.be/ns/ql#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."""
FORMS = {"CSV": ("", ""), "JSONPath": ("$.parts[*]", ""), "XPath": ("/parts/part", "@")}
DOCUMENTS = {
    "CSV": "\ufeffsep=;\r\nID;kg;in\r\nlid 1; 0.5; box\r\n  \r\nbox;;\r\n;;\r\n",
    "JSONPath": '{"parts": [{"id": "lid 1", "kg": 0.5, "in": "box"}, {"id": "box", "kg": null}]}',
    "XPath": '<parts xmlns="urn:p"><part id="lid 1" kg="0.5" in="box"/><part id="box"/></parts>',
}
MAP = "[ a td:Map ; bt:mapping :parts ]"


def mapping(form):
    iterator, at = FORMS[form]
    return f"""{SPACES} :parts
      rml:logicalSource [ rml:source "the parts" ; rml:referenceFormulation ql:{form} ;
        rml:iterator "{iterator}" ] ;
      rr:subjectMap [ rr:template "urn:x:{{{at}id}}" ; rr:class :Part ] ;
      rr:predicateObjectMap [ rr:predicate :name ; rr:objectMap [ rml:reference "{at}id" ] ],
        [ rr:predicate :kg ; rr:objectMap [ rml:reference "{at}kg" ; rr:datatype xsd:double ] ],
        [ rr:predicate :in ; rr:objectMap [ rr:parentTriplesMap :parts ;
          rr:joinCondition [ rr:child "{at}in" ; rr:parent "{at}id" ] ] ] ."""


def mapped(folder, form, document):
    bench = Bench(folder, MAP, mapping(form))
    bench.run(1)
    assert bench.sent[0][1].address == "file:the%20parts"
    bench.reply(document, "application/octet-stream")
    bench.run()
    return bench


@pytest.mark.parametrize("form", FORMS)
def test_templates_types_gaps_and_joins(tmp_path, form):
    bench = mapped(tmp_path, form, DOCUMENTS[form])
    assert bench.values("GRAPH td:mapped { ?v a :Part }") == ["box", "lid%201"]
    assert bench.values("?part :in ?v ; :kg 0.5e0") == ["box"]
    assert len(bench.values("GRAPH ?g { ?v ?p ?o }")) == 6


@given(
    name=st.text(st.characters(exclude_categories=["C"]), min_size=1, max_size=12).filter(str.strip)
)
def test_any_text_arrives_unchanged_from_each_format(tmp_path_factory, name):
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows([["id", "kg", "in"], [name, "", ""]])
    documents = {
        "CSV": table.getvalue(),
        "JSONPath": json.dumps({"parts": [{"id": name}]}),
        "XPath": f"<parts><part id={quoteattr(name)}/></parts>",
    }
    for form, document in documents.items():
        assert mapped(tmp_path_factory.mktemp("rml"), form, document).values("?part :name ?v") == [
            name
        ]


@pytest.mark.parametrize(
    ("form", "document", "remark"),
    [
        ("CSV", "id,weight,in\na,1,b", "has no column 'kg'"),
        ("CSV", 'id,kg,in\n"a', "the parts:2: is not CSV"),
        ("JSONPath", '{"parts":\n[', "the parts:2: is not JSON"),
        ("XPath", "<parts>", "the parts:1: this is not valid XML"),
        ("XPath", '<!DOCTYPE a [<!ENTITY e SYSTEM "parts.txt">]><parts>&e;</parts>', "entities"),
    ],
)
def test_a_faulty_document_fails_the_node_with_its_cause(tmp_path, form, document, remark):
    assert remark in mapped(tmp_path, form, document).remark


def test_a_faulty_mapping_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"tree\.ttl:9: .*stray brace"):
        Bench(tmp_path, MAP, mapping("CSV").replace("{id}", "{id"))


def test_an_event_and_an_address_are_mapped_too(tmp_path):
    template = """:template a ajan:AgentTemplate ;
      ajan:endpoint [ ajan:capability "go" ; ajan:event :event ] ;
      ajan:behavior [ ajan:trigger :event ; ajan:bt :other ] . :event a ajan:MappingEvent .
      :other a bt:Root ; bt:hasChild [ a bt:HandleMappingEvent ; bt:mapping :parts ] ."""
    there = address("http://far/parts")
    bench = Bench(
        tmp_path,
        f"[ a bt:QueryMappingDomain ; bt:mapping :parts ; bt:queryUri {there} ]",
        mapping("CSV") + template,
    )
    bench.post("go", "id,kg,in\nposted,1,", "text/csv")
    bench.run(1)
    bench.reply("id,kg,in\nfetched,1,", "text/csv")
    assert bench.run()
    assert bench.values("?v a :Part") == ["fetched", "posted"]
    assert bench.values("GRAPH <http://far/parts> { ?v a :Part }") == ["fetched"]
