"""The agents of adk_app.py, in the folder and under the name at which `adk api_server` looks for them."""

from adk_app import research

root_agent = research
