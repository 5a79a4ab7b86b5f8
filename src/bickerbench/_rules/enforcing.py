"""The check that a tool needs in order to hold a rule, whatever the model does."""

from bickerbench._core.settings.rules import Rule


def check_for(rule: Rule) -> str:
    if not rule.tool:
        held = f"if {rule.never}" if rule.never else f"if {rule.python} objects"
        return f"Before a reply is shown or a call is made, stop it {held}."
    limits = (
        f"the {name} of this conversation's calls, this one included, comes to more than {limit:,.15g}"
        for name, limit in rule.at_most.items()
    )
    conditions = [
        *[" ".join(rule.never.split())] * bool(rule.never),
        *limits,
        *[f"the session has no record that {' or '.join(rule.after)} succeeded"] * bool(rule.after),
        *["the user has not approved these very arguments, by a step that the model cannot take"]
        * rule.needs_confirmation,
        *[f"{rule.python} objects"] * bool(rule.python),
    ]
    tools, where = " and ".join(rule.tool), f" where {rule.when}," * bool(rule.when)
    if rule.never == "true" and not rule.when:
        return f"Take {tools} out of the agent's tools, or have it refuse every call."
    advice = " Take the user from the session, never from the model." * (
        "user" in rule.never or bool(rule.python)
    )
    return f"In {tools},{where} refuse the call if {', or if '.join(conditions)}.{advice}"
