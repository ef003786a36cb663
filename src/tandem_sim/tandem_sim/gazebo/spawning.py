"""Checks a model's text before Gazebo gets it."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tandem_core.errors import InputError

SIZE_LIMIT = 8 * 2**20


def check_description(description: str) -> str:
    """The text of one SDF or URDF model that needs no download and brings no code."""
    if len(description) > SIZE_LIMIT:
        raise InputError(f"the model's text is over {SIZE_LIMIT // 2**20} MiB")
    text = description.lstrip("\ufeff \t\r\n")
    try:
        root = fromstring(text)
    except (ParseError, DefusedXmlException) as error:
        raise InputError(f"the model is not valid XML: {error}") from None
    if root.tag != "robot" and (root.tag != "sdf" or len(root.findall("model")) != 1):
        raise InputError("give <sdf> with one <model> in it, or a URDF <robot>")
    for element in root.iter():
        if element.tag in ("plugin", "sensor", "include"):
            raise InputError(f"a spawned model cannot have a <{element.tag}>")
        source = element.get("filename") or (element.text if element.tag == "uri" else None)
        if source and not Path(source.strip().removeprefix("file://")).is_file():
            raise InputError(f"'{source}' is not a file on this machine")
    return text
