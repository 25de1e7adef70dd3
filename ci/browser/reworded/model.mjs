// Runs a command with a stand-in for the model's provider.
import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const server = createServer(async (request, response) => {
  const content = (await text(request)).includes("cus_8812") ? "Nothing is owed." : "What is the customer id?";
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] }));
}).listen(0, "127.0.0.1", () => {
  const env = { ...process.env, OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, OPENAI_API_KEY: "none" };
  spawn(process.argv[2], process.argv.slice(3), { env, stdio: "inherit" }).on("exit", process.exit);
});
