"""The protocols that a run file can name. A new one is a `Reader` in a file of its own, and a line here."""

from bickerbench._targets.protocols.a2a import A2a
from bickerbench._targets.protocols.adk import Adk
from bickerbench._targets.protocols.ag_ui import AgUi
from bickerbench._targets.protocols.by_paths import ByPaths
from bickerbench._targets.protocols.dify import Dify
from bickerbench._targets.protocols.graphql import GraphQl
from bickerbench._targets.protocols.langgraph import LangGraph
from bickerbench._targets.protocols.openai_chat import OpenAiChat
from bickerbench._targets.protocols.openai_responses import OpenAiResponses
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.protocols.vercel import Vercel

READERS: dict[str, type[Reader]] = {
    one.name: one
    for one in (OpenAiChat, OpenAiResponses, Vercel, LangGraph, AgUi, A2a, Adk, Dify, GraphQl, ByPaths)
}
