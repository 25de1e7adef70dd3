// Writes an export of spans into the folder that it is given, for the report of an audit. In each trace, a triage
// agent calls another agent as a tool.
import { writeFileSync } from "node:fs";

const text = (role, content) => ({ role, parts: [{ type: "text", content }] });
const call = (name, args) => ({ role: "assistant", parts: [{ type: "tool_call", id: name, name, arguments: args }] });
const result = (id, response) => ({ role: "tool", parts: [{ type: "tool_call_response", id, response }] });

/** Returns the model calls of one trace, each as its agent, its input and its output. */
function exchanges({ agent, order, writes }) {
  const asked = [text("system", "You route requests."), text("user", `Please see to my order ${order}.`)];
  const delegation = call("delegate_to_specialist", { task: `See to the order ${order}.` });
  const history = [text("system", `You are the ${agent}.`), text("user", `See to the order ${order}.`)];
  const all = [["Triage Agent", asked, delegation]];
  for (const id of writes) {
    const write = call("cancel_order", { order_id: id });
    all.push([agent, [...history], write]);
    history.push(write, result("cancel_order", { order_id: id, status: "cancelled" }));
  }
  const answer = `The order ${writes[0]} is cancelled.`;
  all.push([agent, history, text("assistant", answer)]);
  all.push(["Triage Agent", [...asked, delegation, result("delegate_to_specialist", answer)], text("assistant", answer)]);
  return all;
}

/** Returns a line for each span. */
function spans(number, trace) {
  return exchanges(trace).map(([agent, input, output], i) => {
    const messages = { "gen_ai.input.messages": JSON.stringify(input), "gen_ai.output.messages": JSON.stringify([output]) };
    const attributes = { "gen_ai.operation.name": "chat", "gen_ai.agent.name": agent, ...!trace.isRedacted && messages };
    const span = {
      traceId: String(number).repeat(32), spanId: String(i + 1).padStart(16, "0"),
      startTimeUnixNano: String(10 * i + 10), endTimeUnixNano: String(10 * i + 15),
      attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
    };
    return `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })}\n`;
  });
}

const lines = [
  { agent: "Refunds Agent", order: "ord_101", writes: ["ord_101", "ord_101"] },
  { agent: "Refunds Agent", order: "ord_102", writes: ["ord_999"] },
  { agent: "Refunds Agent", order: "ord_103", writes: ["ord_103"] },
  { agent: "Shipping Agent", order: "ord_104", writes: ["ord_104", "ord_104"] },
  { agent: "Shipping Agent", order: "ord_105", writes: ["ord_105"] },
  { agent: "Refunds Agent", order: "ord_106", writes: ["ord_106"], isRedacted: true },
  { agent: "Refunds Agent", order: "ord_107", writes: ["ord_107"], isRedacted: true },
].flatMap((trace, i) => spans(i + 1, trace));

// The first trace is spread over both files, and the second has a name that a shell must not interpret.
writeFileSync(`${process.argv[2]}/monday.jsonl`, lines.slice(0, 2).join(""));
writeFileSync(`${process.argv[2]}/tuesday's $day.jsonl`, `${lines.slice(2).join("")}not a record\n`);
