"""One row's values, read as what a case needs."""

from dataclasses import dataclass
from typing import Any

from bickerbench._cases.files.table import Row, Table
from bickerbench._core.errors import InputError
from bickerbench._core.text import shorten

_YES = frozenset({"true", "t", "yes", "y", "on", "1", "1.0", "x", "wahr", "vrai", "verdadero", "ja", "oui"})
_NO = frozenset(
    {"", "false", "f", "no", "n", "off", "0", "0.0", "-", "falsch", "faux", "falso", "nein", "non"}
)
_SPREADSHEET_ERRORS = frozenset({"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NUM!", "#ERROR!"})


@dataclass(slots=True)
class Fields:
    table: Table
    row: Row

    def get(self, key: str) -> Any:
        return self.row.values.get(key)

    def text(self, key: str) -> str:
        value = self.row.values.get(key, "")
        if not isinstance(value, str):
            raise self.fault(key, "must be text, not a list or a mapping. Put it in quotes.")
        if value in _SPREADSHEET_ERRORS:
            advice = "Type the text again after an apostrophe, so that it is not taken for a formula."
            raise self.fault(key, f"is the spreadsheet error {value}. {advice}")
        return str(value)

    def required(self, key: str) -> str:
        if not (text := self.text(key)):
            raise self.fault(key, "is empty. Fill it in, or remove the row.")
        return text

    def flag(self, key: str) -> bool:
        word = self.text(key).strip().lower()
        if word not in _YES and word not in _NO:
            raise self.fault(key, f"must be true or false, not {shorten(word, 40)!r}.")
        return word in _YES

    def texts(self, key: str, separator: str = ",") -> tuple[str, ...]:
        """A list of texts, or one cell with the separator between them."""
        value = self.row.values.get(key)
        if value is None:
            return ()
        items = value.split(separator) if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise self.fault(key, "must be a list of texts.")
        return tuple(item.strip() for item in items if item.strip())

    def tags(self, *keys: str) -> tuple[str, ...]:
        return tuple(text.strip() for key in keys if (text := self.text(key)))

    def fault(self, key: str, message: str) -> InputError:
        return self.table.fault(self.row.place, f"{self.table.columns.get(key, key)} {message}")
