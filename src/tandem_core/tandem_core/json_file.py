"""JSON, with errors that name their line."""

import json
from pathlib import Path
from typing import Any

from tandem_core.errors import InputError


def read_json(text: str | bytes, source: Path | str = "body") -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON: {error.msg}", source, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("is nested too deeply, or is not JSON", source) from None
