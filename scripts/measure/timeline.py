"""Draws a trace with a row for each worker."""

import itertools
from collections import Counter
from pathlib import Path

from measure.paje import FETCHING, IDLE, RUNTIME, Span, Trace
from measure.svg import Picture

LEFT, WIDTH, ROW, TOP = 80, 1000, 20, 50
OWN_COLOURS = {IDLE: "#d7191c", FETCHING: "#ff19ff", RUNTIME: "#802e00"}
LETTER = 6.5  # the width of one, roughly


def columns(spans: list[Span], start: float, end: float) -> list[str | None]:
    """The state that takes most of each pixel, so that the picture's size does not grow with the trace."""
    step = (end - start) / WIDTH
    shares: list[Counter[str]] = [Counter() for _ in range(WIDTH)]
    for span in spans:
        for pixel in range(max(0, int((span.start - start) / step)), min(WIDTH, int((span.end - start) / step) + 1)):
            shares[pixel][span.name] += round(1e6 * span.overlap(start + pixel * step, start + (pixel + 1) * step))
    return [share.most_common(1)[0][0] if share else None for share in shares]


def draw_row(picture: Picture, y: float, label: str, states: list[str | None], colours: dict[str, str]) -> None:
    picture.text(LEFT - 6, y + 13, label, "end")
    x = LEFT
    for state, pixels in itertools.groupby(states):
        width = len(list(pixels))
        if state:
            picture.box(x, y, width, ROW - 3, colours[state])
        x += width


def draw_events(picture: Picture, trace: Trace, start: float, end: float) -> None:
    free = [0.0] * 3  # where each line of labels has room again
    for time, text in trace.events:
        if not start <= time <= end:
            continue
        x = LEFT + WIDTH * (time - start) / (end - start)
        line = next((line for line, room in enumerate(free) if room < x), None)
        picture.line(x, TOP - 8 if line is None else 4 + 13 * line, x, TOP - 2)
        if line is not None:
            fits = x + LETTER * len(text) < LEFT + WIDTH
            picture.text(x + (3 if fits else -3), 14 + 13 * line, text, "start" if fits else "end")
            free[line] = x + LETTER * len(text) + 6


def draw(trace: Trace, start: float, end: float, path: Path) -> None:
    colours = trace.colours | OWN_COLOURS | {"transfer": "#000000"}
    rows = {worker.name: columns(worker.spans(), start, end) for worker in trace.workers.values()}
    if trace.transfers:
        rows["transfers"] = columns([transfer.span for transfer in trace.transfers], start, end)
    bottom = TOP + ROW * len(rows)
    picture = Picture(LEFT + WIDTH + 40, bottom + 55)
    for index, (label, states) in enumerate(rows.items()):
        draw_row(picture, TOP + ROW * index, label, states, colours)
    draw_events(picture, trace, start, end)
    picture.axis(LEFT, bottom, WIDTH, start, end, "ms")
    x = float(LEFT)
    for name in sorted({state for states in rows.values() for state in states if state}):
        picture.box(x, bottom + 32, 12, 12, colours[name])
        picture.text(x + 16, bottom + 42, name)
        x += 34 + LETTER * len(name)
    picture.save(path)
