// The receiver: reads a handoff on standard input, and refunds the invoice or asks.

import { json } from "node:stream/consumers";
import { call } from "./api.mts";

type Handoff = { customer_id?: string | null; invoice_id?: string | null; amount_cents: number };

const handoff = (await json(process.stdin)) as Handoff;
// To see Baton catch an invented id, add `|| "cus_1234"` to the next line.
const customerId = handoff.customer_id;
const ids = { customer_id: customerId, invoice_id: handoff.invoice_id };

const questions = Object.entries(ids).flatMap(([name, given]) => (given ? [] : [`What is the ${name}?`]));
if (questions.length > 0) {
  console.log(JSON.stringify({ status: "needs_input", questions }));
} else {
  const refund = await call<{ id: string }>("POST", "/refunds", { ...ids, amount_cents: handoff.amount_cents });
  console.log(JSON.stringify({ status: "ok", refund_id: refund.id }));
}
