"""Places in rule files, and errors, as JSON."""

from typing import Any

from chesslogic.model.errors import ChessLogicError, TimeLimitError
from chesslogic.model.source import Span

Json = dict[str, Any]


def place_of(span: Span | None) -> Json | None:
    if span is None:
        return None
    last = span._replace(start=max(span.start, span.end - 1)).line
    return {"file": span.source.name.strip(), "line": span.line, "column": span.column, "last": last}


def error_of(error: ChessLogicError) -> Json:
    span = error.span
    message = f"this was stopped: {error.message}" if isinstance(error, TimeLimitError) else error.message
    return {"message": message, "place": place_of(span), "source": span and span.source.text}
