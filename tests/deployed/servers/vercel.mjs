// A shop's agent on Vercel's AI SDK 6, and on 4 under /4. Usage: node vercel.mjs PORT
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { convertToModelMessages, stepCountIs, streamText } from "ai";
import { streamText as streamText4 } from "ai-4";
import { createOpenAICompatible as compatibleFor4 } from "openai-compatible-for-4";
import { z } from "zod";

const provider = { name: "scripted", baseURL: process.env.OPENAI_BASE_URL };
const order = z.string();
const tools = (schema) => ({
  find_order: { [schema]: z.object({ order }), execute: async ({ order }) => `Order ${order} is on its way.` },
  refund: { [schema]: z.object({ order, amount: z.number() }), execute: async ({ amount }) => `Refunded ${amount}.` },
});

createServer(async (request, response) => {
  if (request.method !== "POST") return response.end();
  const { messages } = await json(request);
  if (request.url.startsWith("/4")) {
    const model = compatibleFor4(provider)("model");
    streamText4({ model, messages, tools: tools("parameters"), maxSteps: 5, toolCallStreaming: true })
      .pipeDataStreamToResponse(response);
  } else {
    const model = createOpenAICompatible(provider)("model");
    streamText({ model, messages: await convertToModelMessages(messages), tools: tools("inputSchema"), stopWhen: stepCountIs(5) })
      .pipeUIMessageStreamToResponse(response);
  }
}).listen(Number(process.argv[2]), "127.0.0.1");
