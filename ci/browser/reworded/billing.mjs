// Gives its handoff to the model, and replies with the answer.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const messages = [
  { role: "system", content: readFileSync("prompt.txt", "utf8").trim() },
  { role: "user", content: await text(process.stdin) },
];
const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
  method: "POST",
  headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}`, "content-type": "application/json" },
  body: JSON.stringify({ model: "small", messages }),
});
console.log((await response.json()).choices[0].message.content);
