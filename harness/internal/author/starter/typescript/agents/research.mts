// The sender: reads a complaint on standard input, and prints a handoff for billing.

import { json } from "node:stream/consumers";
import { call } from "./api.mts";

type Complaint = { invoice_id: string; complaint: string };
type Invoice = { id: string; customer_id: string; amount_cents: number };

const request = (await json(process.stdin)) as Complaint;
const invoice = await call<Invoice>("GET", `/invoices/${request.invoice_id}`);
const handoff = {
  customer_id: invoice.customer_id,
  invoice_id: invoice.id,
  amount_cents: invoice.amount_cents,
  summary: `Refund ${invoice.id}. The customer wrote: ${request.complaint}`,
};
console.log(JSON.stringify(handoff));
