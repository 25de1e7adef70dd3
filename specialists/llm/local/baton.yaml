# A receiver on a real model that is too small to call tools. golden/ holds ten recorded runs of each case,
# by HuggingFaceTB/SmolLM2-135M-Instruct. docs/models.md gives the figures.
version: 1
agents:
  research: {}
  clerk: {run: ../../../bin/specialist llm clerk, env: {LLM_MODEL: SmolLM2-135M-Instruct}, timeout: 2m}
contracts:
  refund: {from: research, to: clerk, ids: [customer_id, invoice_id]}
