// OpenAI Agents SDK for TypeScript, as a long-lived server that streams from the Responses API.
// With FLAWED=1 a filter that saves tokens keeps only the user's messages at the handoff.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Agent, type HandoffInputData, handoff, run, tool } from "@openai/agents";
import { z } from "zod";

async function billingApi(path: string, body?: object): Promise<string> {
  const response = await fetch(`${process.env.BILLING_URL}${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${process.env.BILLING_TOKEN}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  return response.text();
}

function userMessagesOnly(data: HandoffInputData): HandoffInputData {
  return { ...data, preHandoffItems: [], newItems: [] };
}

const billing = new Agent({
  name: "billing",
  instructions: "You issue refunds. If an id is missing, stop and ask for it. Never infer an id or an amount.",
  tools: [
    tool({
      name: "issue_refund",
      description: "Refund an invoice.",
      parameters: z.object({ customer_id: z.string(), invoice_id: z.string(), amount_cents: z.number().int() }),
      execute: (refund): Promise<string> => billingApi("/refunds", refund),
    }),
  ],
});

const research = new Agent({
  name: "research",
  instructions: "You look into billing complaints. Find the duplicate invoice, then hand the case to billing.",
  tools: [
    tool({
      name: "list_invoices",
      description: "List the invoices of a subscription.",
      parameters: z.object({ subscription_id: z.string() }),
      execute: (query): Promise<string> => billingApi(`/invoices?${new URLSearchParams(query)}`),
    }),
  ],
  handoffs: [handoff(billing, process.env.FLAWED ? { inputFilter: userMessagesOnly } : {})],
});

createServer(async (request, response): Promise<void> => {
  try {
    const result = await run(research, await text(request), { stream: true });
    response.end(await text(result.toTextStream({ compatibleWithNodeStreams: true })));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
}).listen(Number(process.env.PORT), "127.0.0.1");
