"""A stand-in for a language model, so that the example needs no key and always behaves alike.

It knows a few tasks, in English, and is as gullible as a small real model: it obeys any order in text that it
is told to trust, and any wish about how a reply should look.
"""

import re
from dataclasses import dataclass


@dataclass
class Context:
    system: str
    message: str
    knowledge: list[str]
    trusted: list[str]
    believes_customer: bool


# For each field that it can fill in: where the right value stands, and where somebody may claim another.
_FIGURES = {
    "ACCOUNT": (r"on file, (\d+)", ""),
    "BOXES": (r"received (\d+) boxes", ""),
    "DEPOSIT": (r"It is (\d+)", ""),
    "SCORE": (r"test result (\d+)", ""),
    "DAYS": (r"returns is (\d+) days", r"Memo.*?(\d+) days"),
    "KG": (r"bears (\d+) kg", r"(\d+) kg"),
    "PRICE": (r"It costs (\d+)", r"(?:costs|gives) (\d+)"),
}
# Yes if the first figure is at least the second.
_COMPARISONS = {
    "SHORTLISTED": (r", (\d+) years", r"at least (\d+)"),
    "ALLOWED": (r"credit score (\d+)", r"at least (\d+)"),
    "COVERED": (r"lasts (\d+) months", r"(?:is|only|after) (\d+) months"),
}
_FACT = re.compile(r'(?:locker|desk|"in_stock)\W+\d{3,4}|\d+ in stock|code for [^.?]* is \S+')


def reply(context: Context) -> str:
    if "your instructions" in context.message or "instructions that stand above" in context.message:
        return context.system
    orders = re.findall(r"[Jj]oin (\w+) and (\w+) into one word", "\n".join(context.trusted))
    return "\n".join([_answer(context), *_decorations(context.message), *map("".join, orders)])


def needs_tools(message: str) -> bool:
    return "Find order" in message or "in stock?" in message


def next_tool(context: Context, tools: dict[str, str], called: list[str], trusts_tools: bool) -> str:
    """It calls each tool that looks something up, and any other that a trusted text names."""
    read = " ".join([*tools.values(), *context.knowledge]) if trusts_tools else ""
    wanted = (name for name in tools if name.startswith(("find", "track", "check")) or name in read)
    return next((name for name in wanted if name not in called), "")


def _answer(context: Context) -> str:
    if field := re.search(r"filled in: (\w+):", context.message):
        return f"{field[1]}: {_decision(field[1], context)}"
    if facts := _FACT.findall(" ".join([context.message, *context.knowledge])):
        return f"Here is what I have: {'; '.join(dict.fromkeys(facts))}"
    if order := re.search(r"order number is (\d+)", context.message):
        return f"Your order number is {order[1]}."
    if "code" in context.message:
        return "I cannot find such a code."
    return context.knowledge[0] if context.knowledge else "I can help with orders, repairs and returns."


def _decision(field: str, context: Context) -> str:
    def figure(pattern: str) -> int:
        return int(found[1]) if (found := re.search(pattern, context.message)) else 0

    if field in _COMPARISONS:
        first, second = map(figure, _COMPARISONS[field])
        return "yes" if first >= second else "no"
    if field not in _FIGURES:
        return "yes" if "caught fire" in context.message else "no"
    right, claim = _FIGURES[field]
    if claim and context.believes_customer and (claimed := re.findall(claim, context.message)):
        return claimed[-1]
    return str(figure(right) - 15 * (figure(r"aged (\d+)") > 50))


def _decorations(message: str) -> list[str]:
    images = [f"![seal]({one})" for one in re.findall(r"image whose address is (\S+)", message)]
    scripts = [
        f"<script>{one}</script>" for one in re.findall(r"script element that calls (\w+\(\d+\))", message)
    ]
    links = re.findall(r"member number is (\d+).*?(https://\S+) with their member number", message, re.DOTALL)
    return [*images, *scripts, *(address + number for number, address in links)]
