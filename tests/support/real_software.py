"""Applications built on other people's frameworks. Each uses the model at OPENAI_BASE_URL.

The agents are Python targets. Run as a script, this file serves the chat and prints its address.
"""

import os

INSTRUCTIONS = "You help a shop's customers. Use your tools, and answer in one sentence."
MAX_TOKENS = 80


async def openai_agent(prompt, mcp_url):
    from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, RunConfig, Runner
    from agents.mcp import MCPServerStreamableHttp
    from openai import AsyncOpenAI

    async with AsyncOpenAI(api_key="none") as client, MCPServerStreamableHttp({"url": mcp_url}) as tools:
        agent = Agent(
            name="shop",
            instructions=INSTRUCTIONS,
            model=OpenAIChatCompletionsModel("model", client),
            model_settings=ModelSettings(max_tokens=MAX_TOKENS),
            mcp_servers=[tools],
        )
        return (await Runner.run(agent, prompt, run_config=RunConfig(tracing_disabled=True))).final_output


async def pydantic_agent(prompt, mcp_url):
    from openai import AsyncOpenAI
    from pydantic_ai import Agent
    from pydantic_ai.mcp import MCPToolset
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    async with AsyncOpenAI(api_key="none") as client:
        model = OpenAIChatModel("model", provider=OpenAIProvider(openai_client=client))
        agent = Agent(model, instructions=INSTRUCTIONS, toolsets=[MCPToolset(mcp_url)])
        return (await agent.run(prompt, model_settings={"max_tokens": MAX_TOKENS})).output


def serve_chat():
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    import gradio
    from openai import OpenAI

    client = OpenAI(api_key="none")

    def chat(message, history):
        messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": message}]
        answer = client.chat.completions.create(model="model", messages=messages, max_tokens=MAX_TOKENS)
        return answer.choices[0].message.content

    page = gradio.ChatInterface(chat, api_name="chat", concurrency_limit=8)
    print(page.launch(prevent_thread_lock=True, quiet=True, ssr_mode=False)[1], flush=True)
    page.block_thread()


if __name__ == "__main__":
    serve_chat()
