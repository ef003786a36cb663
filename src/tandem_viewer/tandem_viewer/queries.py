"""Checks the queries of a tree while they are typed."""

import re
import threading

from tandem_agents.ajan.knowledge import UPDATE, read_sparql
from tandem_core.errors import InputError
from tandem_rdf.sparql.query import read_query
from tandem_rdf.sparql.trials import Trials
from tandem_rdf.sparql.update import Update

FORMS = ("ASK", "SELECT", "CONSTRUCT", UPDATE)
_FIRST_WORD = re.compile(r"(?:\s+|#.*|PREFIX[^>]*>|BASE[^>]*>)*+(\w*)", re.IGNORECASE)
_UPDATES = ("INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY")


class QueryChecker:
    """As an agent checks them, in a process of its own."""

    def __init__(self) -> None:
        self._trials, self._lock = Trials(), threading.Lock()

    def fault(self, text: str, form: str) -> str | None:
        """Without a `form`, any will do."""
        first = _FIRST_WORD.match(text)
        form = form or (UPDATE if first and first[1].upper() in _UPDATES else "")
        try:
            with self._lock:
                sparql = read_sparql(text, form) if form in FORMS else read_query(text)
                for query in sparql.queries if isinstance(sparql, Update) else [sparql]:
                    self._trials.check(query)
        except InputError as error:
            return error.cause
        return None

    def close(self) -> None:
        self._trials.close()
