"""Reads random streams with each provider's own SDK, and writes all that the SDK saw to the file in VIEWS."""

import json
import os
import warnings
from collections.abc import Callable, Iterable

import anthropic
import boto3
import openai
from google import genai
from pydantic import BaseModel

SEEDS = 25

openai_client = openai.OpenAI()
azure_client = openai.AzureOpenAI(api_version="2024-10-21")
anthropic_client = anthropic.Anthropic()
gemini_client = genai.Client()
bedrock_client = boto3.client("bedrock-runtime")


def dumped(events: Iterable[BaseModel]) -> list[object]:
    # Gemini's client adds the response's headers, which a recording does not hold.
    return [event.model_dump(mode="json", exclude={"sdk_http_response"}) for event in events]


def chat(client: openai.OpenAI, prompt: str) -> object:
    return dumped(
        client.chat.completions.create(model="m", messages=[{"role": "user", "content": prompt}], stream=True)
    )


def responses(prompt: str) -> object:
    with openai_client.responses.stream(model="m", input=prompt) as stream:
        return dumped(stream) + dumped([stream.get_final_response()])


def messages(prompt: str) -> object:
    with anthropic_client.messages.stream(
        model="m", max_tokens=9, messages=[{"role": "user", "content": prompt}]
    ) as stream:
        return dumped(stream) + dumped([stream.get_final_message()])


def converse(prompt: str) -> object:
    history = [{"role": "user", "content": [{"text": prompt}]}]
    return list(bedrock_client.converse_stream(modelId="arn:aws:bedrock:eu-west-1::m/a:0", messages=history)["stream"])


VIEWS: dict[str, Callable[[str], object]] = {
    "chat": lambda prompt: chat(openai_client, prompt),
    "azure": lambda prompt: chat(azure_client, prompt),
    "responses": responses,
    "messages": messages,
    "gemini": lambda prompt: dumped(gemini_client.models.generate_content_stream(model="m", contents=prompt)),
    "converse": converse,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")  # Pydantic warns of each value that an SDK's types do not foresee.
    with open(os.environ["VIEWS"], "w") as out:
        for name, view in VIEWS.items():
            for seed in range(SEEDS):
                print(name, seed, json.dumps(view(f"Seed {seed}")), file=out)
    print(json.dumps({"status": "ok"}))
