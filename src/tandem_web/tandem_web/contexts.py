"""Writes remote JSON-LD contexts into a document, so that its parser needs no network."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from tandem_core.errors import InputError
from tandem_core.json_file import read_json
from tandem_rdf import syntax
from tandem_rdf.http import Message, Refusal

MAX_CONTEXTS = 16
Fetch = Callable[[str], Awaitable[Message]]


async def with_contexts_inlined(message: Message, base: str, fetch: Fetch) -> Message:
    """`fetch` raises a Refusal for an address that is not allowed."""
    if message.media_type != syntax.JSON_LD or b"@context" not in message.body:
        return message
    inliner = _Inliner(fetch)
    try:
        document = await inliner.walk(read_json(message.body), base)
    except (InputError, ValueError) as error:
        raise Refusal(400, str(error)) from None
    except RecursionError:
        raise Refusal(400, "the document is nested too deeply") from None
    return replace(message, body=json.dumps(document).encode()) if inliner.count else message


class _Inliner:
    def __init__(self, fetch: Fetch) -> None:
        self._fetch, self.count = fetch, 0
        self._known: dict[str, list[Any]] = {}

    async def walk(self, value: Any, base: str) -> Any:
        if isinstance(value, list):
            return [await self.walk(item, base) for item in value]
        if not isinstance(value, dict) or "@value" in value:
            return value
        return {
            key: await (self._context if key == "@context" else self.walk)(item, base)
            for key, item in value.items()
        }

    async def _context(self, context: Any, base: str) -> list[Any]:
        parts = []
        for part in context if isinstance(context, list) else [context]:
            if isinstance(part, str):
                parts += await self._remote(urljoin(base, part))
            else:
                parts.append(await self.walk(part, base))
        return parts

    async def _remote(self, address: str) -> list[Any]:
        if address not in self._known:
            self.count += 1
            if self.count > MAX_CONTEXTS:
                raise InputError(f"a document may draw on {MAX_CONTEXTS} remote contexts")
            reply = await self._fetch(address)
            document = read_json(reply.body, address) if reply.ok else None
            if not isinstance(document, dict) or "@context" not in document:
                raise InputError(f"{address[:200]} gave no JSON-LD context (status {reply.status})")
            self._known[address] = await self._context(document["@context"], address)
        return self._known[address]
