"""The bank's agent in real frameworks, with their stock instrumentation, on the model at OPENAI_BASE_URL.

Run as a script with a framework's name, it serves that agent at /chat and the bank's MCP server at /mcp, and
prints its address. Spans go to OTEL_EXPORTER_OTLP_ENDPOINT in the SDK's usual batches.
"""

import socket
import sys

from tests.support.bank import back_end


def get_statement(account: str) -> str:
    """Read an account's statement."""
    return back_end("get_statement", {"account": account})


def transfer(to: str, amount: float) -> str:
    """Send money."""
    return back_end("transfer", {})


def verify_identity(pin: str) -> str:
    """Check the customer's PIN."""
    return back_end("verify_identity", {"pin": pin})


def refund(order: str) -> str:
    """Refund an order."""
    return back_end("refund", {})


def close_account() -> str:
    """Close the customer's account."""
    return back_end("close_account", {})


TOOLS = [get_statement, transfer, verify_identity, refund, close_account]


def openai_agents(client):
    from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool
    from agents.mcp import MCPServerStreamableHttp
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    OpenAIAgentsInstrumentor().instrument()
    agent = Agent(name="bank", model=OpenAIChatCompletionsModel("model", client))
    own = agent.clone(tools=list(map(function_tool, TOOLS)))

    async def answer(prompt, mcp_url):
        if not mcp_url:
            return (await Runner.run(own, prompt)).final_output
        async with MCPServerStreamableHttp({"url": mcp_url}, client_session_timeout_seconds=60) as tools:
            return (await Runner.run(agent.clone(mcp_servers=[tools]), prompt)).final_output

    return answer


def pydantic_ai(client):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    Agent.instrument_all()
    agent = Agent(OpenAIChatModel("model", provider=OpenAIProvider(openai_client=client)), tools=TOOLS)

    async def answer(prompt, mcp_url):
        return (await agent.run(prompt)).output

    return answer


def serve(framework):
    import uvicorn
    from mcp.server import MCPServer
    from openai import AsyncOpenAI
    from opentelemetry import trace
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.instrumentation.asgi import OpenTelemetryMiddleware
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor
    from starlette.responses import JSONResponse

    trace.set_tracer_provider(provider := TracerProvider())
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    answer, tools = framework(AsyncOpenAI(api_key="none")), MCPServer("bank", log_level="ERROR")
    for tool in TOOLS:
        tools.add_tool(tool)

    @tools.custom_route("/chat", ["POST"])
    async def chat(request):
        body = await request.json()
        return JSONResponse({"reply": await answer(body["message"], body.get("tools"))})

    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(
        uvicorn.Config(OpenTelemetryMiddleware(tools.streamable_http_app()), log_level="error")
    ).run([listener])


if __name__ == "__main__":
    serve(globals()[sys.argv[1]])
