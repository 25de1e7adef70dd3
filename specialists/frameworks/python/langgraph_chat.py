"""LangGraph: a travel desk's chat loop, with local tools. The concierge runs the hotel agent as a tool.

With FLAWED=1 that tool shortens the request, and so cuts off the reservation's id.
"""

import os
import sys

from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

RESERVATIONS = {"RSV-4821": "two nights in Lisbon"}


@tool
def get_reservation(reservation_id: str) -> str:
    """Look up a reservation."""
    return RESERVATIONS[reservation_id]


@tool
def cancel_reservation(reservation_id: str) -> str:
    """Cancel a reservation."""
    del RESERVATIONS[reservation_id]
    return f"Cancelled reservation {reservation_id}."


model = ChatAnthropic(model_name="claude-sonnet-4-5", timeout=60, stop=None)
hotel = create_agent(model, [get_reservation, cancel_reservation], system_prompt="You manage hotel reservations.")


@tool
def ask_hotel_agent(request: str) -> str:
    """Have the hotel agent deal with a request."""
    content = request[:40] if os.getenv("FLAWED") else request
    return str(hotel.invoke({"messages": [{"role": "user", "content": content}]})["messages"][-1].text)


concierge = create_agent(model, [ask_hotel_agent], system_prompt="You are the concierge.", checkpointer=InMemorySaver())

if __name__ == "__main__":
    for line in sys.stdin:
        state = concierge.invoke({"messages": [{"role": "user", "content": line.strip()}]}, {"configurable": {"thread_id": "1"}})
        print(state["messages"][-1].text)
