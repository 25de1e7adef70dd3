"""Google's ADK, with its Gemini client: research transfers the conversation to billing.

With FLAWED=1 a callback saves tokens by keeping only the user's message, which has no id.
"""

import asyncio
import sys

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.run_config import RunConfig, StreamingMode  # type: ignore[attr-defined]
from google.adk.models.llm_request import LlmRequest
from google.adk.runners import InMemoryRunner
from google.genai import types

import desk


def trim_history(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    del llm_request.contents[1:]


billing = LlmAgent(
    name="billing",
    model="gemini-2.5-flash",
    instruction=desk.BILLING,
    tools=[desk.issue_refund],
    before_model_callback=trim_history if desk.FLAWED else None,
)
research = LlmAgent(
    name="research",
    model="gemini-2.5-flash",
    instruction=desk.RESEARCH,
    tools=[desk.find_duplicate],
    sub_agents=[billing],
)


async def main(complaint: str) -> None:
    runner = InMemoryRunner(agent=research, app_name="desk")
    session = await runner.session_service.create_session(app_name="desk", user_id="user")
    async for event in runner.run_async(
        user_id="user",
        session_id=session.id,
        new_message=types.UserContent(complaint),
        run_config=RunConfig(streaming_mode=StreamingMode.SSE),
    ):
        if event.is_final_response() and event.content and event.content.parts:
            print("".join(part.text or "" for part in event.content.parts))


if __name__ == "__main__":
    asyncio.run(main(sys.stdin.read()))
