"""Reads the parts of a StarPU Paje trace that say what each worker did. Times are in milliseconds."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

IDLE, FETCHING, RUNTIME = "idle", "waiting for data", "runtime"
# StarPU's own worker states. Any other state is a task.
OWN_STATES = {
    **dict.fromkeys(("Sl", "I", "In", "D"), IDLE),
    **dict.fromkeys(("Fi", "Po"), FETCHING),
    **dict.fromkeys(("B", "C", "Sc", "P", "Ps", "U", "H", "Bu", "Su", "Th"), RUNTIME),
}
OWN_EVENTS = ("starpu_pause", "starpu_resume", "sync_task", "end_sync_task")
FIELD = re.compile(r'"([^"]*)"|(\S+)')


class Span(NamedTuple):
    start: float
    end: float
    name: str

    def overlap(self, start: float, end: float) -> float:
        return max(0, min(end, self.end) - max(start, self.start))


@dataclass
class Worker:
    name: str
    memory: str
    changes: list[tuple[float, str]] = field(default_factory=list)

    def spans(self) -> list[Span]:
        pairs = zip(self.changes, self.changes[1:], strict=False)
        return [Span(start, end, OWN_STATES.get(state, state)) for (start, state), (end, _) in pairs]


class Transfer(NamedTuple):
    span: Span
    source: str
    target: str


@dataclass
class Trace:
    workers: dict[str, Worker] = field(default_factory=dict)
    colours: dict[str, str] = field(default_factory=dict)  # of the tasks
    transfers: list[Transfer] = field(default_factory=list)
    events: list[tuple[float, str]] = field(default_factory=list)

    def window(self) -> tuple[float, float]:
        """From the first task's start to the last one's end."""
        tasks = [span for worker in self.workers.values() for span in worker.spans() if span.name in self.colours]
        if not tasks:
            raise ValueError("the trace has no task")
        return min(span.start for span in tasks), max(span.end for span in tasks)


def colour(text: str) -> str:
    """Paje's channels run to 1, but StarPU writes a codelet's own colour with channels up to 255."""
    channels = [float(channel) for channel in text.split()]
    scale = 255 if max(channels) <= 1 else 1
    return "#" + "".join(f"{round(scale * channel):02x}" for channel in channels)


def read(path: Path) -> Trace:
    trace = Trace()
    memories: dict[str, str] = {}  # of each container
    departures: dict[str, tuple[float, str]] = {}
    with path.open() as lines:
        for line in lines:
            # The numbers are those that StarPU's header gives to Paje's events.
            match [quoted or plain for quoted, plain in FIELD.findall(line)]:
                case ["6", state, "WS", _, channels] if state not in OWN_STATES:
                    trace.colours[state] = colour(channels)
                case ["7", _, alias, kind, parent, name]:
                    memories[alias] = alias if kind == "Mn" else memories.get(parent, "")
                    if kind == "W":
                        trace.workers[alias] = Worker(name, memories[alias])
                case ["9", time, "prog_event", _, text] if text not in OWN_EVENTS:
                    trace.events.append((float(time), text))
                case ["10", time, worker, "WS", state]:
                    trace.workers[worker].changes.append((float(time), state))
                case ["18" | "23" | "24", time, "F" | "TF" | "PF" | "IF", _, _, source, key, *_]:
                    departures[key] = (float(time), memories[source])
                case ["19", time, "F" | "TF" | "PF" | "IF", _, _, target, key] if key in departures:
                    start, source = departures.pop(key)
                    trace.transfers.append(Transfer(Span(start, float(time), "transfer"), source, memories[target]))
    return trace
