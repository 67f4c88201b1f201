"""Showing the report of a check or a failure, which mixes sentences with tracebacks."""

import re

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

register = template.Library()

_FRAME = re.compile(r'\s*(Traceback \(|File "|at )')
_CARETS = re.compile(r"\s*[~^]+\s*$")


@register.filter
def wrap_sentences(report: str) -> SafeString:
    """Let the lines of a `<pre class="report">` wrap, unless they are frames or source code."""
    lines = report.splitlines(keepends=True)
    classes = map(_class_of, ["", *lines], lines, [*lines[1:], ""])
    return format_html_join("", '<span class="{}">{}</span>', zip(classes, lines, strict=True))


def _class_of(above: str, line: str, below: str) -> str:
    is_source = _CARETS.match(below) or (_FRAME.match(above) and _indent(line) > _indent(above))
    return "code" if is_source or _FRAME.match(line) or _CARETS.match(line) else "sentence"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
