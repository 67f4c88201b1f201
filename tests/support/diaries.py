"""Bots that write down what they are told, one line of JSON for each move."""

import json

DIARISTS = {
    "diarist.py": """
import json, os
def choose(view, legal_moves, rng, history):
    with open("diary.jsonl", "a") as diary:
        entry = {"seat": view["seat"], "hand": view["hand"], "history": history, "pid": os.getpid()}
        diary.write(json.dumps(entry) + "\\n")
    history.clear()
    return legal_moves[0]
""",
    "diarist.js": """
const known = new Map();
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { view, match, events, forget = [], legal_moves } = JSON.parse(line);
  forget.forEach((id) => known.delete(id));
  known.set(match, [...(known.get(match) ?? []), ...events]);
  const entry = { seat: view.seat, hand: view.hand, history: known.get(match), pid: process.pid };
  const counts = { sent: events.length, remembered: known.size };
  require("fs").appendFileSync("diary.jsonl", JSON.stringify({ ...entry, ...counts }) + "\\n");
  console.log(legal_moves[0]);
});
""",
}


def read_diary(folder):
    return [json.loads(line) for line in (folder / "diary.jsonl").read_text().splitlines()]


def check_diary(folder, contexts):
    """At each turn of its seat, in each `(events, seat)`, the bot had just the events before."""
    expected = {
        json.dumps([seat, events[: event["turn"]]])
        for events, seat in contexts
        for event in events
        if event["seat"] == seat and not event["forced"]
    }
    assert len(expected) > 3
    assert {json.dumps([e["seat"], e["history"]]) for e in read_diary(folder)} == expected


def check_no_process_saw_two_sides(folder):
    seats = {}
    for entry in read_diary(folder):
        seats.setdefault(entry["pid"], set()).add(entry["seat"])
    assert sorted({frozenset(each) for each in seats.values()}, key=min) == [{0}, {1}]
