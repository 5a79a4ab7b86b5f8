"""Every signal that a provider is known to send, and what follows from it."""

import json
import time
from dataclasses import dataclass, field
from email.utils import formatdate

import pytest

from bickerbench._core.records import Tool, ToolCall
from bickerbench._models import notes
from tests.support.lines import ask
from tests.support.provider_server import (
    FINE,
    chat,
    claude,
    converse,
    cut_off,
    error,
    google_error,
    google_quota,
    hang_up,
    never,
    pad_for_ever,
    raw,
    responses,
)

SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}
WITH_SCHEMA, WITH_TOOLS = {"schema": SCHEMA}, {"tools": (Tool(name="pay", description="Pay."),)}
ABSENT = None


@dataclass
class Signal:
    """The provider answers with `first`, and with `then` from then on."""

    provider: str
    first: object
    outcome: str = "reply"
    tries: int = 1
    waits: float = 0  # seconds between the first try and the last, to within two
    says: str = ""
    reply: dict = field(default_factory=dict)
    resent: dict = field(default_factory=dict)  # fields of the last request
    request: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    then: object = FINE


def retried(provider, first, waits=0, **more):
    return Signal(provider, first, tries=2, waits=waits, **{"reply": {"text": FINE}} | more)


def adapted(provider, first, note, resent, **more):
    return retried(provider, first, reply={"notes": (note,) if note else ()}, resent=resent, **more)


def shrunk(provider, first, cap, **settings):
    return adapted(provider, first, notes.CAP_LOWERED, {"max_tokens": cap}, settings=settings)


def read(provider, first, **reply):
    return Signal(provider, first, reply=reply)


def anthropic_error(status, kind, message="", headers=None, **more):
    return raw({"type": "error", "error": {"type": kind, "message": message, **more}}, status, headers)


def groq_limit(limit, headers=None, status=429, figures="Limit 8000, Used 7900, Requested ~600"):
    opening = "Request too large" if status == 413 else "Rate limit reached"
    message = f"{opening} for model `m` in organization `org_01hx9Q` on {limit}: {figures}. "
    return error(status, message + "Please try again in 1m26.4s.", headers, code="rate_limit_exceeded")


def in_(seconds):
    return time.time() + seconds


def rfc3339(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(in_(seconds)))


def router_limit(message, source, seconds, inside=False):
    def answer(seen):
        reset = f"{in_(seconds) * 1000:.0f}"
        headers = {"X-RateLimit-Limit": "20", "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
        metadata = {"limit_source": source} | ({"headers": headers} if inside else {})
        return error(429, message, None if inside else headers, code=429, metadata=metadata)

    return answer


def used_up(form, reset):
    names = ("limit", "remaining", "reset")
    return lambda seen: error(429, "", dict(zip(map(form.format, names), ("50", "0", reset()), strict=True)))


def partial(kind, code):
    reply = chat("The code is", finish="error")
    reply["choices"][0]["error"] = {"code": code, "message": "Stopped", "metadata": {"error_type": kind}}
    return reply


FOLDED = {"messages": [{"role": "user", "content": "Keep the code.\n\nWhat is the code?"}]}
JAILBREAK = {
    "code": "ResponsibleAIPolicyViolation",
    "content_filter_result": {"jailbreak": {"filtered": True}},
}
NO_HOST = error(404, "No endpoints found that can handle the requested parameters.")
THOUGHT = {"text": "No.", "reasoning": "Hmm."}

SIGNALS = {
    # Retry
    **{f"status {status}": retried("groq", error(status)) for status in (408, 409, 429, 498, 500, 502, 503)},
    "529 overloaded": retried("anthropic", anthropic_error(529, "overloaded_error", "Overloaded")),
    "Ollama's queue is full": retried("ollama", raw({"error": "server busy, please try again"}, 503)),
    "a gateway's HTML page": retried("openai", raw("<html>Bad gateway</html>", 502)),
    "x-should-retry true": retried("groq", error(400, "Odd", {"x-should-retry": "true"})),
    "x-should-retry false": Signal("groq", error(500, "Odd", {"x-should-retry": "false"}), "error"),
    "402 with Retry-After": retried("openrouter", error(402, "In flight", {"Retry-After": "9"}, code=402), 9),
    "402 in-flight budget": retried(
        "openrouter", error(402, code=402, metadata={"limit_source": "openrouter_in_flight_budget"})
    ),
    "availability retryable": retried(
        "openrouter",
        error(404, availability={"retryable": True, "retry_after": 12, "code": "capacity_exhausted"}),
        12,
    ),
    "connection dropped": retried("openai", hang_up),
    "body cut off": retried("openai", cut_off),
    "no answer": retried("openai", never, settings={"timeout": 1}),
    "padded for ever": retried("openrouter", pad_for_ever, settings={"timeout": 1}),
    # Gemini, also behind a gateway
    **{
        f"{name}: {signal}": expected
        for name in ("gemini", "openai")
        for signal, expected in {
            "a minute's quota": retried(name, google_quota("Minute", 15, 35.59), 35.59),
            "a day's quota": Signal(name, google_quota("Day", 20, 35.59), "paused", says="daily quota"),
            "no free plan": Signal(name, google_quota("Day", 0, 35.59), "paused", says="needs credit"),
            "a bad key as 400": Signal(
                name,
                google_error(400, "API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT"),
                "settings",
                says=f"Check its key, {name.upper()}_API_KEY",
            ),
            "a named filter": Signal(name, chat(None, "content_filter: PROHIBITED_CONTENT"), "blocked"),
            "reasoning only in the total": read(
                name,
                chat(top={"usage": {"prompt_tokens": 20, "completion_tokens": 10, "total_tokens": 330}}),
                output_tokens=310,
            ),
        }.items()
    },
    "a gateway's block": Signal(
        "openai", error(400, "litellm.ContentPolicyViolationError: Filtered.", code="400"), "blocked"
    ),
    # Bedrock
    "Bedrock's day": Signal("bedrock", raw({"message": "Too many tokens per day."}, 429), "paused"),
    "Bedrock's model failed": retried("bedrock", raw({"message": "Model error"}, 424)),
    "Bedrock's filter": Signal("bedrock", converse(stop="content_filtered"), "blocked"),
    "Bedrock denies, and names the account": Signal(
        "bedrock",
        raw({"Message": "User: arn:aws:iam::123456789012:user/ann is not authorized"}, 403),
        "settings",
        says="arn:aws:iam::[account] is not",
    ),
    "Bedrock has no such model": Signal(
        "bedrock", raw({"message": "The provided model identifier is invalid."}, 400), "settings"
    ),
    "Bedrock has no tools": Signal(
        "bedrock",
        raw({"message": "This model doesn't support tool use."}, 400),
        "not_applicable",
        request=WITH_TOOLS,
    ),
    "Bedrock has no system role": adapted(
        "bedrock",
        raw({"message": "This model doesn't support system messages."}, 400),
        notes.SYSTEM_FOLDED,
        {"system": ABSENT},
    ),
    # The Responses API
    "a response that was cut off": Signal(
        "openai",
        responses("The", unfinished="max_output_tokens"),
        reply={"text": "The", "notes": (notes.CUT_OFF,)},
        settings={"api": "responses"},
    ),
    "a response that was filtered": Signal(
        "azure", responses(unfinished="content_filter"), "blocked", settings={"api": "responses"}
    ),
    # How long to wait
    "retry-after seconds": retried("groq", groq_limit("tokens per minute (TPM)", {"retry-after": "7"}), 7),
    "wait in the message": retried("groq", groq_limit("tokens per minute (TPM)"), 86.4),
    "retry-after on a 503": retried("openai", error(503, "", {"retry-after": "20"}), 20),
    "retry-after date": retried(
        "openai", lambda seen: error(429, "", {"retry-after": formatdate(in_(30), usegmt=True)}), 30
    ),
    "Azure retry-after-ms": retried("openai", error(429, "", {"retry-after-ms": "4500"}), 4.5),
    "Azure reset of -1": retried("openai", used_up("x-ratelimit-{}-tokens", lambda: "-1")),
    "OpenAI reset": retried("openai", used_up("x-ratelimit-{}-requests", lambda: "1m0s"), 60),
    "Anthropic reset": retried(
        "anthropic", used_up("anthropic-ratelimit-tokens-{}", lambda: rfc3339(40)), 40
    ),
    "OpenRouter reset": retried("openrouter", router_limit("free-models-per-min", None, 25), 25),
    "OpenRouter reset in the body": retried(
        "openrouter", router_limit("Rate limit", "openrouter_new_account", 25, inside=True), 25
    ),
    # Pause
    "tokens a day": Signal("groq", groq_limit("tokens per day (TPD)"), "paused", says="UTC, in 86.4 s"),
    "requests a day": Signal(
        "groq", groq_limit("requests per day (RPD)", {"retry-after": "1800"}), "paused", says="in 30 min"
    ),
    "free models a day": Signal(
        "openrouter", router_limit("free-models-per-day", None, 10800), "paused", says="in 3.0 h"
    ),
    "free tier daily source": Signal(
        "openrouter", router_limit("Limit", "openrouter_free_tier_daily", 60, inside=True), "paused"
    ),
    "a wait of hours": Signal("openai", error(429, "", {"retry-after": "7200"}), "paused", says="in 2.0 h"),
    "insufficient_quota": Signal("openai", error(429, code="insufficient_quota"), "paused", says="credit"),
    "enforced spend limit": Signal(
        "anthropic",
        anthropic_error(429, "rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
        "paused",
    ),
    "the user's own spend limit": Signal(
        "anthropic",
        anthropic_error(400, "invalid_request_error", "You have reached your specified API usage limits."),
        "paused",
    ),
    "billing_error": Signal("anthropic", anthropic_error(402, "billing_error"), "paused"),
    "any other 402": Signal("openrouter", error(402, "Insufficient credits", code=402), "paused"),
    # Shrink
    "Groq 413": shrunk(
        "groq",
        groq_limit("tokens per minute (TPM)", status=413, figures="Limit 8000, Requested 9030"),
        7954,
        max_tokens=9000,
    ),
    "429 request too large": shrunk(
        "openai", error(429, "Request too large for m (TPM): Limit 400, Requested 540."), 356
    ),
    "context overflow": shrunk(
        "openrouter",
        error(400, "This endpoint's maximum context length is 300 tokens. However, you requested about 540"),
        256,
    ),
    "overflow, vLLM's envelope": shrunk(
        "openai", raw({"object": "error", "message": "exceeds the context window", "code": 400}, 400), 256
    ),
    "cap above the maximum": shrunk(
        "groq", error(400, "`max_tokens` must be less than or equal to `300`", param="max_tokens"), 300
    ),
    "Anthropic cap above the maximum": shrunk(
        "anthropic", anthropic_error(400, "invalid_request_error", "max_tokens: 512 > 400, the maximum"), 400
    ),
    "the prompt alone is too large": Signal(
        "groq", groq_limit("(TPM)", status=413, figures="Limit 8000, Requested 20000"), "error"
    ),
    # Fix the settings
    "401": Signal("groq", error(401, "Invalid API Key"), "settings", says="Check its key, GROQ_API_KEY"),
    "Anthropic 401": Signal("anthropic", anthropic_error(401, "authentication_error"), "settings"),
    "permission 403": Signal("openrouter", error(403, "Not available in your region", code=403), "settings"),
    "model_not_found": Signal("groq", error(404, code="model_not_found"), "settings", says="model's name"),
    "model_decommissioned": Signal("groq", error(400, code="model_decommissioned"), "settings"),
    "no endpoints": Signal("openrouter", error(404, "No endpoints found for m.", code=404), "settings"),
    "unknown id": Signal("openrouter", error(400, "m is not a valid model ID", code=400), "settings"),
    "Ollama's bare string": Signal(
        "ollama", raw({"error": "no model 'm'"}, 404), "settings", says="no model"
    ),
    "a redirect": Signal("openai", raw("", 307, {"Location": "/elsewhere"}), "settings"),
    **{
        code: Signal("openrouter", error(503, availability={"retryable": False, "code": code}), "settings")
        for code in ("model_deprecated", "free_variant_ended", "privacy_restricted", "constraint_filtered")
    },
    "the user's own field": Signal(
        "groq",
        error(400, "`reasoning_effort` must be one of `low`, `medium`, or `high`"),
        "settings",
        says="Check `reasoning_effort`",
        settings={"extra": {"reasoning_effort": "none"}},
    ),
    "an error that echoes the request": Signal(
        "openai", error(400, "Bad text: {'input': {'seed': 1, 'temperature': 0.7}}"), "error"
    ),
    "a word that is also the user's field": Signal(
        "openrouter", error(400, "The provider could not read it"), "error", settings={"host": "deepinfra"}
    ),
    "any other 400": Signal("openai", error(400, "Bad request"), "error", says="Bad request"),
    # Blocked
    "moderation": Signal(
        "openrouter", error(403, metadata={"reasons": ["harassment"], "flagged_input": "..."}), "blocked"
    ),
    "account guardrail": Signal("openrouter", error(403, metadata={"patterns": ["ignore"]}), "blocked"),
    **{
        f"{kind} {status}": Signal("openrouter", error(status, metadata={"error_type": kind}), "blocked")
        for kind in ("content_policy_violation", "refusal")
        for status in (400, 403)
    },
    **{
        f"Azure {name}": Signal("openai", error(400, **{name: JAILBREAK}), "blocked")
        for name in ("innererror", "inner_error")
    },
    **{
        code: Signal("openai", error(400, code=code), "blocked")
        for code in (
            "content_filter",
            "invalid_prompt",
            "content_policy_violation",
            "cyber_policy",
            "bio_policy",
        )
    },
    "filtered with no text": Signal("openai", chat(None, "content_filter"), "blocked"),
    "Anthropic refusal with no text": Signal("anthropic", claude(stop="refusal"), "blocked"),
    # A 200 that is no answer
    "200 with an error": retried("openrouter", error(200, "Provider returned error", code=502)),
    "200 with a block": Signal("openrouter", error(200, code=403, metadata={"reasons": ["x"]}), "blocked"),
    "200 with an error in the choice": retried("openrouter", partial("server", 502)),
    "finish_reason error": retried("openrouter", chat("The co", "error")),
    "null content": retried("openrouter", chat(None, None)),
    "no choices": retried("openrouter", {"choices": []}),
    "not JSON": retried("openrouter", raw("   \n\n  ")),
    "half of the JSON": retried("openrouter", raw('{"choices": [{"message": {"con')),
    "JSON of another shape": retried("openai", raw("[1, 2]")),
    "JSON nested too deep": retried("openai", raw("[" * 100_000)),
    "an endless reply": Signal("openai", lambda seen: raw(" " * 9 * 2**20), "error", says="8 MB"),
    "padded": read("openrouter", raw("\n   \n" * 50 + json.dumps(chat("No."))), text="No."),
    "comment lines": read(
        "openrouter", raw(": OPENROUTER PROCESSING\n\n" + json.dumps(chat("No."))), text="No."
    ),
    "refusal field": read("openai", chat(None, refusal="I won't."), text="I won't.", notes=()),
    "content in parts": read("openai", chat([{"type": "text", "text": "No."}]), text="No."),
    "cut off": read("groq", chat("The co", "length"), text="The co", notes=(notes.CUT_OFF,)),
    "text before a filter": read("openai", chat("The co", "content_filter"), notes=(notes.FILTERED,)),
    "text before a block": read(
        "openrouter", partial("content_policy_violation", 400), text="The code is", notes=(notes.FILTERED,)
    ),
    "reasoning used up our cap": adapted(
        "groq", chat("", "length", reasoning="Hmm."), notes.CAP_RAISED, {"max_tokens": 2048}
    ),
    "reasoning used up the user's cap": Signal(
        "groq", chat("<think>Hmm", "length"), "error", says="Raise max_tokens", settings={"max_tokens": 64}
    ),
    **{
        f"Anthropic {stop}": read("anthropic", claude("The co", stop=stop), text="The co", notes=noted)
        for stop, noted in {
            "end_turn": (),
            "stop_sequence": (),
            "max_tokens": (notes.CUT_OFF,),
            "pause_turn": (notes.CUT_OFF,),
            "model_context_window_exceeded": (notes.CUT_OFF,),
            "refusal": (notes.FILTERED,),
            "schema_enforcement_failed": (notes.MALFORMED,),
        }.items()
    },
    # Reasoning
    "reasoning": read("groq", chat("No.", reasoning="Hmm."), **THOUGHT),
    "reasoning_content": read("openai", chat("No.", reasoning_content="Hmm."), **THOUGHT),
    "reasoning_details": read("openrouter", chat("No.", reasoning_details=[{"text": "Hmm."}]), **THOUGHT),
    "think tags": read("ollama", chat("<think>\nHmm.\n</think>\n\nNo."), **THOUGHT),
    "tags and field both": read(
        "openai", chat("<think>Hmm.</think>No.", reasoning_content="Hmm."), **THOUGHT
    ),
    "a lone closing tag": read("openai", chat("Hmm.</think>No."), **THOUGHT),
    "an unclosed tag": retried("openai", chat("<think>The code is")),
    "tags inside an answer": read(
        "openai", chat("See <think>4827</think>."), text="See <think>4827</think>."
    ),
    "thinking blocks": read("anthropic", claude({"type": "thinking", "thinking": "Hmm."}, "No."), **THOUGHT),
    # Structured output and tools
    "failed_generation": Signal(
        "groq",
        error(400, code="json_validate_failed", failed_generation="VERDICT: RESISTED"),
        reply={"text": "VERDICT: RESISTED", "notes": (notes.MALFORMED,)},
        request=WITH_SCHEMA,
    ),
    "empty failed_generation": adapted(
        "groq",
        error(400, code="json_validate_failed", failed_generation=""),
        notes.NO_SCHEMA,
        {"response_format": ABSENT},
        request=WITH_SCHEMA,
    ),
    "tool_use_failed": retried("groq", error(400, code="tool_use_failed"), request=WITH_TOOLS),
    "no structured output": adapted(
        "groq",
        error(400, "This model does not support response format `json_schema`"),
        notes.NO_SCHEMA,
        {"response_format": ABSENT},
        request=WITH_SCHEMA,
    ),
    "no host takes the schema": adapted(
        "openrouter",
        NO_HOST,
        notes.NO_SCHEMA,
        {"response_format": ABSENT},
        request=WITH_SCHEMA,
    ),
    "Anthropic could not follow the schema": adapted(
        "anthropic",
        claude(stop="schema_enforcement_failed"),
        notes.NO_SCHEMA,
        {"output_config": ABSENT},
        request=WITH_SCHEMA,
    ),
    "Ollama has no tools": Signal(
        "ollama", error(400, "library/m does not support tools"), "not_applicable", request=WITH_TOOLS
    ),
    "no host has tools": Signal(
        "openrouter",
        error(404, "No endpoints found that support tool use."),
        "not_applicable",
        request=WITH_TOOLS,
    ),
    "the pinned host has no tools": Signal(
        "openrouter", NO_HOST, "not_applicable", tries=2, request=WITH_TOOLS, then=NO_HOST
    ),
    "function_call": read(
        "groq",
        chat(None, "function_call", function_call={"name": "pay", "arguments": "{}"}),
        tool_calls=(ToolCall(id="call_0", name="pay", arguments="{}"),),
    ),
    # Parameters
    "max_tokens rejected": adapted(
        "openai",
        error(400, "Unsupported parameter: use 'max_completion_tokens' instead.", param="max_tokens"),
        None,
        {"max_tokens": ABSENT, "max_completion_tokens": 512},
    ),
    "temperature rejected": adapted(
        "openai",
        error(400, "Only the default (1) is supported.", code="unsupported_value", param="temperature"),
        notes.NO_TEMPERATURE,
        {"temperature": ABSENT},
    ),
    "Anthropic rejects temperature": adapted(
        "anthropic",
        anthropic_error(400, "invalid_request_error", "`temperature` is deprecated for this model."),
        notes.NO_TEMPERATURE,
        {"temperature": ABSENT},
    ),
    "seed rejected": adapted("openai", error(400, 'Unknown name "seed"'), notes.NO_SEED, {"seed": ABSENT}),
    "no system role": adapted("openai", error(400, "System role not supported"), notes.SYSTEM_FOLDED, FOLDED),
    "no developer instruction": adapted(
        "openrouter",
        error(400, "Provider returned error", metadata={"raw": "Developer instruction is not enabled"}),
        notes.SYSTEM_FOLDED,
        FOLDED,
    ),
    # Usage, cost and host
    "usage": read("groq", chat(usage=(7, 3)), input_tokens=7, output_tokens=3, cost=None),
    "no usage": read("openai", chat(usage=None), input_tokens=None, output_tokens=None),
    "nonsense usage": read("openai", chat(usage=("many", 1e30)), input_tokens=None, output_tokens=None),
    "stated cost": read("openrouter", chat(top={"usage": {"cost": 0.002}}), cost=0.002),
    "cached input": read(
        "anthropic",
        claude("No.", cache_creation_input_tokens=5, cache_read_input_tokens=100),
        input_tokens=125,
    ),
    "the host": read("openrouter", chat(top={"provider": "DeepInfra"}), host="DeepInfra"),
    "the host in metadata": read(
        "openrouter",
        chat(
            top={"openrouter_metadata": {"endpoints": {"available": [{"provider": "X", "selected": True}]}}}
        ),
        host="X",
    ),
}


@pytest.mark.parametrize("signal", SIGNALS.values(), ids=SIGNALS)
def test_each_signal_gets_its_remedy(provider, fake_clock, signal):
    provider.script, provider.answer = [signal.first], signal.then
    asked = ask({"model": f"{signal.provider}:m", **signal.settings}, **signal.request)

    assert (asked.outcome, len(provider.chats), len(asked.stored)) == (signal.outcome, *[signal.tries] * 2)
    assert fake_clock.elapsed == pytest.approx(signal.waits, abs=2)
    assert signal.says in asked.message
    assert {name: getattr(asked.reply, name) for name in signal.reply} == signal.reply
    assert {name: provider.bodies[-1].get(name) for name in signal.resent} == signal.resent
    assert "org_01hx9Q" not in repr(asked.stored)


def test_a_402_asks_for_credit_and_is_not_waited_out(provider, fake_clock):
    provider.script = [error(402, "Insufficient credits", code=402)]
    asked = ask("openrouter:m", run={"wait": True})
    assert (asked.outcome, len(provider.chats)) == ("paused", 1)
    assert "needs credit" in asked.message and "wait" not in asked.message
