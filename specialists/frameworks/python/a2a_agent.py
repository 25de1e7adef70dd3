"""The official A2A SDK: billing as a server. It uses no model, and asks through the state input-required.

With FLAWED=1 it falls back on the customer id of its documentation.
"""

import asyncio
import os

import uvicorn
from a2a.helpers import get_data_parts, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from starlette.applications import Starlette

from billing_api import issue_refund

PORT = int(os.environ["PORT"])


class Billing(AgentExecutor):
    """Refunds the invoice that a message's data names."""

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Handle one message."""
        if context.message is None:
            return
        task = context.current_task or new_task_from_user_message(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)

        case = get_data_parts(context.message.parts)[0]
        if os.getenv("FLAWED"):
            case["customer_id"] = case.get("customer_id") or "cus_1234"
        if missing := [name for name in ("customer_id", "invoice_id") if not case.get(name)]:
            await updater.requires_input(updater.new_agent_message([new_text_part(f"Please send {' and '.join(missing)}.")]))
            return
        refund = await asyncio.to_thread(issue_refund, case["customer_id"], case["invoice_id"], int(case["amount_cents"]))
        await updater.add_artifact([new_text_part(refund)])
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Do nothing: a refund is one call."""


card = AgentCard(
    name="billing",
    description="Issues refunds.",
    version="1.0",
    supported_interfaces=[AgentInterface(url=f"http://127.0.0.1:{PORT}/", protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(),
)
handler = DefaultRequestHandler(Billing(), InMemoryTaskStore(), card)
app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])

if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=PORT, log_level="warning")
