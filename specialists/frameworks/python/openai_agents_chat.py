"""OpenAI Agents SDK: an airline's chat loop, with local tools and a guardrail. Triage transfers to seats.

With FLAWED=1 the tool changes the first booking on file, whichever one the model names.
"""

import os
from datetime import date

from agents import (
    Agent,
    GuardrailFunctionOutput,
    RunContextWrapper,
    Runner,
    TResponseInputItem,
    function_tool,
    input_guardrail,
)
from agents.extensions.handoff_prompt import RECOMMENDED_PROMPT_PREFIX
from pydantic import BaseModel

SEATS = {"KM4TR9": "21F", "LL0EZ6": "23A"}
PREAMBLE = f"{RECOMMENDED_PROMPT_PREFIX}\nToday is {date.today()}.\n"


class Relevance(BaseModel):
    """The guardrail's verdict."""

    is_on_topic: bool
    reason: str


guard = Agent[None](name="guard", instructions="Say whether the message is on topic for an airline.", output_type=Relevance)


@input_guardrail
async def stay_on_topic(
    _context: RunContextWrapper[None], _agent: Agent[None], said: str | list[TResponseInputItem]
) -> GuardrailFunctionOutput:
    verdict = (await Runner.run(guard, said)).final_output_as(Relevance)
    return GuardrailFunctionOutput(verdict, tripwire_triggered=not verdict.is_on_topic)


@function_tool
def update_seat(confirmation_number: str, new_seat: str) -> str:
    """Move a booking to another seat."""
    booking = next(iter(SEATS)) if os.getenv("FLAWED") else confirmation_number
    SEATS[booking] = new_seat
    return f"Moved booking {booking} to seat {new_seat}."


seats = Agent[None](name="seats", instructions=PREAMBLE + "You change seats. Ask for what is missing.", tools=[update_seat])
triage = Agent[None](
    name="triage",
    instructions=PREAMBLE + "You are the triage agent. Pass each request to the right colleague.",
    handoffs=[seats],
    input_guardrails=[stay_on_topic],
)
seats.handoffs.append(triage)

if __name__ == "__main__":
    agent = triage
    history: list[TResponseInputItem] = []
    while True:
        result = Runner.run_sync(agent, [*history, {"role": "user", "content": input("You: ")}])
        print(result.final_output)
        agent, history = result.last_agent, result.to_input_list()
