"""A shop's agent on each maker's own server. Usage: python shop.py NAME PORT

Each uses the model at OPENAI_BASE_URL.
"""

import json
import sys
from collections import defaultdict

import uvicorn


def find_order(order: str) -> str:
    """Say where an order is."""
    return f"Order {order} is on its way."


def refund(order: str, amount: int) -> str:
    """Pay money back."""
    return f"Refunded {amount}."


TOOLS = [find_order, refund]


def graph():
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    return create_agent(ChatOpenAI(model="model", use_responses_api=False), TOOLS)


def langgraph(port):
    from langgraph_api.cli import run_server

    graphs = {"agent": f"{__file__}:graph"}
    run_server(port=port, graphs=graphs, disable_persistence=True, allow_blocking=True, n_jobs_per_worker=8)


def _adk_agent():
    from google.adk.agents import Agent
    from google.adk.integrations.openai import OpenAILlm

    return Agent(name="shop", model=OpenAILlm(model="model"), tools=TOOLS)


def adk(port):
    from google.adk.cli.fast_api import get_fast_api_app
    from google.adk.cli.utils.base_agent_loader import BaseAgentLoader

    class Loader(BaseAgentLoader):
        def load_agent(self, agent_name):
            return _adk_agent()

        def list_agents(self):
            return ["shop"]

    return get_fast_api_app(agents_dir=".", agent_loader=Loader(), web=False, use_local_storage=False)


def adk_over_a2a(port):
    from google.adk.a2a.utils.agent_to_a2a import to_a2a

    return to_a2a(_adk_agent(), host="127.0.0.1", port=port)


def _pydantic_agent():
    from pydantic_ai import Agent

    return Agent("openai-chat:model", tools=TOOLS)


def ag_ui(port):
    from pydantic_ai.ui.ag_ui import AGUIAdapter
    from starlette.applications import Starlette
    from starlette.routing import Route

    agent = _pydantic_agent()

    async def run(request):
        return await AGUIAdapter.dispatch_request(request, agent=agent)

    return Starlette(routes=[Route("/", run, methods=["POST"])])


async def _steps(agent, history, text):
    """The agent's reply, and its calls with their results."""
    result = await agent.run(text, message_history=history)
    history += result.new_messages()
    parts = [part for message in result.new_messages() for part in message.parts]
    results = {one.tool_call_id: one.content for one in parts if one.part_kind == "tool-return"}
    calls = [one for one in parts if one.part_kind == "tool-call"]
    return result.output, [(one.tool_name, one.args_as_dict(), results[one.tool_call_id]) for one in calls]


def a2a(port):
    """A question keeps its task open, so the next turn must name that task."""
    from a2a.helpers import new_data_part, new_task_from_user_message, new_text_part
    from a2a.server.agent_execution import AgentExecutor
    from a2a.server.request_handlers import DefaultRequestHandler
    from a2a.server.routes import create_jsonrpc_routes, create_rest_routes
    from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
    from a2a.types import AgentCapabilities, AgentCard, TaskState
    from starlette.applications import Starlette

    agent, histories = _pydantic_agent(), defaultdict(list)

    class Executor(AgentExecutor):
        async def execute(self, context, queue):
            if not (task := context.current_task):
                await queue.enqueue_event(task := new_task_from_user_message(context.message))
            updater = TaskUpdater(queue, task.id, task.context_id)
            await updater.start_work()
            reply, calls = await _steps(agent, histories[task.context_id], context.get_user_input())
            for name, args, result in calls:
                part = new_data_part({"name": name, "args": args, "result": result})
                await updater.update_status(TaskState.TASK_STATE_WORKING, updater.new_agent_message([part]))
            if reply.endswith("?"):
                return await updater.requires_input(updater.new_agent_message([new_text_part(reply)]))
            await updater.add_artifact([new_text_part(reply[:7])], "reply")
            await updater.add_artifact([new_text_part(reply[7:])], "reply", append=True, last_chunk=True)
            await updater.complete()

        async def cancel(self, context, queue):
            raise NotImplementedError

    card = AgentCard(name="shop", capabilities=AgentCapabilities(streaming=True))
    handler = DefaultRequestHandler(Executor(), InMemoryTaskStore(), card)
    routes = create_jsonrpc_routes(handler, "/", enable_v0_3_compat=True) + create_rest_routes(handler)
    return Starlette(routes=routes)


def graphql(port):
    import strawberry
    from strawberry.asgi import GraphQL

    agent, histories = _pydantic_agent(), defaultdict(list)

    @strawberry.type
    class Call:
        name: str
        arguments: str
        result: str

    @strawberry.type
    class Answer:
        text: str
        tool_calls: list[Call]

    @strawberry.type
    class Query:
        @strawberry.field
        async def ask(self, text: str, conversation_id: str) -> Answer:
            reply, calls = await _steps(agent, histories[conversation_id], text)
            listed = [Call(name=name, arguments=json.dumps(args), result=told) for name, args, told in calls]
            return Answer(text=reply, tool_calls=listed)

    return GraphQL(strawberry.Schema(Query))


if __name__ == "__main__":
    name, port = sys.argv[1], int(sys.argv[2])
    if application := globals()[name](port):
        uvicorn.run(application, host="127.0.0.1", port=port, log_level="warning")
