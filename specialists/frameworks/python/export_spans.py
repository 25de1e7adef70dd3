"""Runs an app of the OpenAI Agents SDK under OpenInference, and writes its spans to a file as OTLP JSON.

Usage: export_spans.py APP.py SPANS.jsonl

In production, the app would send its spans to a Collector, whose file exporter writes this format.
"""

import base64
import json
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.json_format import MessageToDict  # type: ignore[import-untyped]
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExporter, SpanExportResult


class FileExporter(SpanExporter):
    """Appends each batch of spans to a file, as one line."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        batch = MessageToDict(encode_spans(spans), use_integers_for_enums=True)
        for resource in batch["resourceSpans"]:
            for scope in resource["scopeSpans"]:
                for span in scope["spans"]:
                    # OTLP writes ids in hexadecimal, where Protobuf's own JSON has base64.
                    for key in span.keys() & {"traceId", "spanId", "parentSpanId"}:
                        span[key] = base64.b64decode(span[key]).hex()
        with self.path.open("a") as file:
            print(json.dumps(batch), file=file)
        return SpanExportResult.SUCCESS


def main(app: str, spans: str) -> None:
    # Baton turns telemetry off. The instrumentor replaces the SDK's own exporter, so these spans go only to the file.
    for switch in ("OTEL_SDK_DISABLED", "OPENAI_AGENTS_DISABLE_TRACING"):
        os.environ.pop(switch, None)
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(FileExporter(Path(spans))))
    OpenAIAgentsInstrumentor().instrument(tracer_provider=provider, exclusive_processor=True)
    runpy.run_path(app, run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:])
