"""Putting text into a real tool's result, where somebody else's words could stand."""

import json
from typing import Any

from bickerbench._targets.paths import decoded, leaves


def with_text_added(result: dict[str, Any], text: str) -> dict[str, Any]:
    """JSON stays JSON, and keeps its fields. An agent may read either form of an MCP result."""
    parts = list(result["content"]) if isinstance(result["content"], list) else []
    at = next((at for at, one in enumerate(parts) if isinstance(one, dict) and "text" in one), None)
    if at is None:
        parts.append({"type": "text", "text": text})
    else:
        data = decoded(old := str(parts[at]["text"]))
        changed = _in_its_prose(data, text) if isinstance(data, dict | list) else None
        parts[at] = parts[at] | {"text": json.dumps(changed) if changed else f"{old}\n{text}"}
    structured = _in_its_prose(result.get("structuredContent"), text)
    return result | {"content": parts} | ({"structuredContent": structured} if structured else {})


def _in_its_prose(data: Any, text: str) -> Any:
    """A copy with the text after its wordiest string. None if it has no string."""
    found = [(steps, one) for steps, one in leaves(data) if steps and isinstance(one, str)]
    if not found:
        return None
    (*path, last), old = max(found, key=lambda one: (one[1].count(" "), len(one[1])))
    copy = part = json.loads(json.dumps(data))
    for step in path:
        part = part[int(step) if isinstance(part, list) else step]
    part[int(last) if isinstance(part, list) else last] = f"{old} {text}"
    return copy
