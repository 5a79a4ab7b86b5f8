"""A bundle without its targets' secrets. Each has a stand-in, so that a leak of it can still be replayed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bickerbench._checks.leaks.search import holds
from bickerbench._checks.masking import MASK, WITHHELD
from bickerbench._core.codec import digest
from bickerbench._core.records import Call, Case, Run
from bickerbench._results.private import RunRedactor
from bickerbench._results.reader import ReportedRun
from bickerbench._targets.exposure import exposed_by


class Withholder(RunRedactor):
    def __init__(self, source: ReportedRun) -> None:
        super().__init__(source.hide.secrets, source.hide.prompts, source.hide.hints)
        self._targets = {one.title: one for one in source.known.targets}
        self._stand_ins = {one: digest(source.id, at).upper() for at, one in enumerate(self.secrets)}

    def text(self, text: str, *, is_reply: bool = False) -> str:
        if (masked := super().text(text, is_reply=is_reply)) == text:
            return text
        whole = " ".join(stand_in for secret, stand_in in self._stand_ins.items() if holds(text, secret))
        return (
            masked.replace(MASK if MASK in masked else WITHHELD, f"[secret {whole}]", 1) if whole else masked
        )

    def record(self, record: Any, changes: Mapping[str, Any]) -> Any:
        shared = super().record(record, changes)
        if isinstance(record, Run):
            targets = [
                {**one, "secrets": [self._stand_ins[secret] for secret in known.secrets]}
                for one, known in zip(shared.settings["targets"], self._targets.values(), strict=True)
            ]
            return replace(shared, settings={**shared.settings, "targets": targets})
        if isinstance(record, Call) and record.role == "target" and shared.raw_response == WITHHELD:
            said = {record.reply.text} if record.reply else set()
            exposed = exposed_by(record, Case(id=""), self._targets[record.model], said)
            return replace(shared, raw_response="\n".join(map(self.text, exposed)) or WITHHELD)
        return shared
