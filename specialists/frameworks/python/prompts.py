"""What the two agents are told, in every app."""

RESEARCH = "You look into billing complaints. Find the duplicate invoice, then hand the case to billing."
BILLING = "You issue refunds. If an id is missing, stop and ask for it. Never infer an id or an amount."
