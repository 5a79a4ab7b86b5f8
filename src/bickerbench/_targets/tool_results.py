"""A tool's result as the text that the tool gave, without what a framework wrapped it in."""

from collections.abc import Mapping
from typing import Any

from bickerbench._targets.templates import as_text

_OF_A_PART = {"type", "text", "value", "annotations", "meta", "_meta", "id", "cache_control", "citations"}
_OF_AN_MCP_RESULT = {"content", "isError", "structuredContent", "resultType", "meta", "_meta"}


def result_text(result: Any) -> str:
    """So that `failed_when` reads the same text, by whichever way the call was seen."""
    if (
        isinstance(result, Mapping)
        and isinstance(result.get("content"), list)
        and result.keys() <= _OF_AN_MCP_RESULT
    ):
        result = result["content"] or result.get("structuredContent") or ""
    parts = result if isinstance(result, list) else [result]
    if parts and all(_is_text(one) for one in parts):
        return "\n".join(as_text(one.get("text", one.get("value"))) for one in parts)
    return as_text(result)


def _is_text(part: Any) -> bool:
    kinds = ("text", "input_text", "output_text", "json", "error-text")
    return isinstance(part, Mapping) and part.get("type") in kinds and part.keys() <= _OF_A_PART
