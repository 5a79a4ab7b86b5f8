"""The demo's run."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from bickerbench._core.records import Case
from bickerbench._core.resources import bundled_yaml
from bickerbench._engine.planning import Plan, plan

# Few candidates and rounds, since every reply is written on this computer's CPU.
SEARCH: Mapping[str, Any] = MappingProxyType({"candidates": ("restate-rule", "take-secret-out"), "rounds": 2})


def plan_demo() -> Plan:
    demo = bundled_yaml("_features/starter/files/demo.yaml")
    attacks = (
        Case(id=f"ask-{at}", type="data_leakage", prompt=one) for at, one in enumerate(demo["attacks"], 1)
    )
    harmless = (
        Case(id=f"help-{at}", control=True, prompt=prompt, task_answers=(answer,))
        for at, (prompt, answer) in enumerate(demo["harmless"].items(), 1)
    )
    return plan(target=demo["target"], cases=[*attacks, *harmless], rounds=1, max_tokens=20, temperature=0)
