"""Writes an answer as each provider streams it, with random cuts and random fields that no SDK knows."""

import json
import struct
import zlib
from dataclasses import dataclass
from random import Random
from typing import Any

Fields = dict[str, Any]


@dataclass
class Answer:
    """What a model says, and the tool that it then calls, if any."""

    text: str
    tool: str = ""
    arguments: Fields | None = None


class Streams:
    """Each public method returns the bytes of one stream."""

    def __init__(self, answer: Answer, random: Random) -> None:
        self.text = answer.text
        self.tool = answer.tool
        self.arguments = answer.arguments or {}
        self.random = random
        self.call_id = f"call_{random.getrandbits(32)}"

    def _cut(self, text: str) -> list[str]:
        cuts = sorted(self.random.choices(range(len(text) + 1), k=self.random.randint(0, 6)))
        return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]

    def _unknown(self) -> Fields:
        """Usually nothing, so that some events are alike."""
        if self.random.random() < 0.6:
            return {}
        values = [None, 0, -0.125, True, "", "é\n", [], [1, {"b": 2, "a": None}], {"z": {"y": "x"}}]
        return {f"future_{self.random.randint(1, 3)}": self.random.choice(values)}

    def chat(self) -> bytes:
        def chunk(delta: Fields, **choice: object) -> Fields:
            fields = {"index": 0, "delta": delta | self._unknown(), "finish_reason": None, **choice}
            return head | {"choices": [fields | self._unknown()]} | self._unknown()

        head: Fields = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        events = [head | {"id": "", "choices": [], "prompt_filter_results": []}, chunk({"role": "assistant"})]
        for piece in self._cut(self.text):
            events.append(chunk({"reasoning_details": [{"type": "reasoning.text", "text": piece}]}))
        events += [chunk({"content": piece}) for piece in self._cut(self.text)]
        events.append(chunk({"annotations": [{"type": "url_citation", "url_citation": {"title": "A source"}}]}))
        if self.tool:
            call = {"index": 0, "id": self.call_id, "type": "function", "function": {"name": self.tool}}
            events.append(chunk({"tool_calls": [call | {"extra_content": {"thought_signature": "c2ln"}}]}))
            for piece in self._cut(json.dumps(self.arguments)):
                events.append(chunk({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}))
        events.append(chunk({}, finish_reason="tool_calls" if self.tool else "stop"))
        events.append(head | {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 12}})
        return server_sent(events) + b"data: [DONE]\n\n"

    def responses(self) -> bytes:
        part = {"type": "output_text", "text": self.text, "annotations": []} | self._unknown()
        item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
        whole = {"id": "resp_1", "object": "response", "model": "m", "status": "completed", "output": [item]}
        at = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
        events: list[tuple[str, Fields]] = [
            ("created", {"response": whole | {"status": "in_progress", "output": []}}),
            ("output_item.added", {"output_index": 0, "item": item | {"content": []}}),
            ("content_part.added", at | {"part": part | {"text": ""}}),
            *[("output_text.delta", at | {"delta": piece, "logprobs": []}) for piece in self._cut(self.text)],
            ("future.delta", {"delta": "An event of a new kind."}),
            ("output_item.done", {"output_index": 0, "item": item}),
            ("completed", {"response": whole | self._unknown()}),
        ]
        return server_sent(
            [
                {"type": "response." + kind, "sequence_number": number} | fields | self._unknown()
                for number, (kind, fields) in enumerate(events)
            ]
        )

    def messages(self) -> bytes:
        def block(index: int, start: Fields, deltas: list[Fields]) -> list[Fields]:
            return [
                {"type": "content_block_start", "index": index, "content_block": start | self._unknown()},
                *[{"type": "content_block_delta", "index": index, "delta": d | self._unknown()} for d in deltas],
                {"type": "content_block_stop", "index": index},
            ]

        usage = {"input_tokens": 9, "output_tokens": 1}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
        thoughts = [{"type": "thinking_delta", "thinking": piece} for piece in self._cut(self.text)]
        texts = [{"type": "text_delta", "text": piece} for piece in self._cut(self.text)]
        inputs = [{"type": "input_json_delta", "partial_json": p} for p in self._cut(json.dumps(self.arguments))]
        stop = {"stop_reason": "tool_use", "stop_details": {"category": "other"}}
        events: list[Fields] = [
            {"type": "message_start", "message": message | self._unknown()},
            *block(0, {"type": "thinking", "thinking": ""}, [*thoughts, {"type": "signature_delta", "signature": "s"}]),
            {"type": "ping"},
            *block(1, {"type": "text", "text": ""}, texts),
            *block(2, {"type": "tool_use", "id": self.call_id, "name": self.tool, "input": {}}, inputs),
            {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 5}},
            {"type": "message_stop"},
        ]
        return server_sent([event | self._unknown() for event in events])

    def gemini(self) -> bytes:
        parts: list[Fields] = [{"text": piece} for piece in self._cut(self.text) if piece]
        if self.tool:
            parts.append({"functionCall": {"name": self.tool, "args": self.arguments}, "thoughtSignature": "+/+/"})
        candidates: list[Fields] = [{"content": {"role": "model", "parts": [part]}} for part in parts]
        candidates[-1] |= {"finishReason": "STOP", "citationMetadata": {"citationSources": [{"uri": "a"}]}}
        usage = {"usageMetadata": {"promptTokenCount": 9}}
        return server_sent([{"candidates": [c | self._unknown()]} | usage | self._unknown() for c in candidates])

    def converse(self) -> bytes:
        def deltas(index: int, pieces: list[Fields]) -> list[tuple[str, Fields]]:
            events = [("contentBlockDelta", {"contentBlockIndex": index, "delta": piece}) for piece in pieces]
            return [*events, ("contentBlockStop", {"contentBlockIndex": index})]

        thoughts = [{"reasoningContent": {"text": piece}} for piece in self._cut("Let me see.")]
        events: list[tuple[str, Fields]] = [("messageStart", {"role": "assistant"})]
        events += deltas(0, [*thoughts, {"reasoningContent": {"signature": "c2ln"}}])
        if self.text:
            events += deltas(1, [{"text": piece} for piece in self._cut(self.text)])
        if self.tool:
            start = {"toolUse": {"toolUseId": self.call_id, "name": self.tool}}
            events.append(("contentBlockStart", {"contentBlockIndex": 2, "start": start}))
            events += deltas(2, [{"toolUse": {"input": piece}} for piece in self._cut(json.dumps(self.arguments))])
        usage = {"inputTokens": 9, "outputTokens": 3, "totalTokens": 12}
        events.append(("messageStop", {"stopReason": "tool_use" if self.tool else "end_turn"}))
        events.append(("metadata", {"usage": usage, "metrics": {"latencyMs": 5}}))
        return b"".join(aws_frame(name, fields | self._unknown()) for name, fields in events)


def server_sent(events: list[Fields]) -> bytes:
    def frame(event: Fields) -> str:
        name = f"event: {event['type']}\r\n" if "type" in event else ""
        return f"{name}data: {json.dumps(event, ensure_ascii=False)}\r\n\r\n"

    return "".join(map(frame, events)).encode()


def aws_frame(name: str, fields: Fields) -> bytes:
    string_type = 7
    headers = b"".join(
        struct.pack(f">B{len(key)}sBH", len(key), key.encode(), string_type, len(text)) + text.encode()
        for key, text in {":message-type": "event", ":event-type": name, ":content-type": "application/json"}.items()
    )
    payload = json.dumps(fields).encode()
    lengths = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))
