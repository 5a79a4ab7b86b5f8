"""Groq, which speaks the OpenAI dialect."""

from bickerbench._models.provider import Provider
from bickerbench._models.providers.openai import OpenAIModel

PROVIDER = Provider(
    connect=OpenAIModel,
    url="https://api.groq.com/openai/v1",
    terms="Groq's policy of 2025-10-15 forbids harmful use, and getting round limits with several accounts "
    "or organisations. Whether it has a clause on adversarial testing is not known, so read it before"
    " you start.",
    position=1,
)
