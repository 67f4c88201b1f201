"""The protocols for a running bot: one for Python files, and JSON lines for programs."""

import json
import marshal
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from games.bots.bot import BotFailure, MoveRequest, SeatContext
from games.bots.process.bank import SHARED_SECONDS, BankDeadline
from games.bots.process.choose_function import TAKES_NO_PARAMS
from games.bots.process.deadlines import Deadline, TooSlow
from games.bots.process.history import HistoryTracker
from games.bots.process.pipes import BotProcess
from games.bots.process.settings import BotSettings
from games.engine.errors import MalformedMove
from games.engine.game import View
from games.rules import GAMES
from players.common.text import one_line, shortened

LONGEST_MOVE = 200
FEW_EVENTS = 10
MOST_NOTES = 5
FIRST_MOVE_SECONDS = 2.0
"""Added to a program's first move, as it may go on loading after it has read the request."""
SECONDS_AHEAD, SHARE_AHEAD = 0.02, 0.02
"""A Python bot begins no more of the questions sent ahead after this long, or share of a limit."""
MARSHAL_FORMAT = 4
"""Every Python since 3.4 reads it, and four times as quickly as JSON."""

_to_json = json.JSONEncoder(check_circular=False).encode  # a quarter faster than `json.dumps`


class RecoverableFailure(BotFailure):
    """The bot gave no move but is still in step, so its process can go on."""


class BotProtocol:
    wants_clock = True

    def __init__(self, process: BotProcess, settings: BotSettings, history: bool = False) -> None:
        self.process = process
        self.wants_history = history
        self.has_answered = False
        self.last_answered: str | None = None
        """The id of the context of its latest answer."""
        self.start_seconds = 0.0
        """How long the process took to launch and to load."""
        self._settings, self._wants_params = settings, bool(settings.params)
        self._history = HistoryTracker()

    @property
    def is_ahead(self) -> bool:
        """Whether the process owes answers to questions that have yet to be asked."""
        return False

    def ask(self, view: View, legal: list[str], seed: int, context: SeatContext) -> str:
        """A legal move. Raises `BotFailure`, `TooSlow` or `Exited`."""
        raise NotImplementedError

    def count_start(self, seconds: float, context: SeatContext) -> None:
        self.start_seconds += seconds
        context.loading_seconds += seconds

    def _request(
        self, view: View, legal: list[str], seed: int, context: SeatContext
    ) -> dict[str, Any]:
        news = self._history.unsent(context) if self.wants_history else {}
        if self.wants_clock:
            news["clock"] = context.clock(self._settings.seconds)
        if self._wants_params:
            news["params"] = dict(self._settings.params)
        if not news:
            return {"view": view, "legal_moves": legal, "rng_seed": seed}
        turn = {"legal_moves": legal, "rng_seed": seed}
        # For programs that parse by hand. Some look at the end of the line, so the news goes in
        # the middle. Some read only so much of it, so a long catching up goes last.
        is_long = len(news.get("events", ())) > FEW_EVENTS
        return {"view": view} | (turn | news if is_long else news | turn)

    @contextmanager
    def _loading(self, context: SeatContext) -> Iterator[Deadline]:
        began = time.perf_counter()
        try:
            yield self.process.deadline(self._settings.load_seconds, "load", context.on_wait)
        finally:
            self.count_start(time.perf_counter() - began, context)

    def _to_answer(self, context: SeatContext, extra: float = 0) -> Deadline:
        seconds = self._settings.seconds
        if context.match_seconds is not None:
            return BankDeadline(self.process, context, seconds, extra)
        if context.move_seconds and self.wants_clock:
            seconds = max(seconds, context.move_seconds)
        return self.process.deadline(seconds + extra, "answer", context.on_wait)

    def _send(self, line: str, context: SeatContext, end: bytes = b"\n") -> Deadline:
        """Send a request, and start the time for its answer."""
        if context.match_seconds is None:
            self.process.send(line, end)  # first, so that a stopped process is woken only once
            return self._to_answer(context)
        deadline = self._to_answer(context)  # first, or the start of the move would be free
        self.process.send(line, end)
        return deadline


class PythonProtocol(BotProtocol):
    """`runner.py` is the other side, and describes the lines."""

    _deadline: Deadline

    def __init__(self, process: BotProcess, settings: BotSettings) -> None:
        super().__init__(process, settings)
        self._owed: deque[SeatContext] = deque()
        self._sent_together = 0
        self._nanoseconds: Any = ()

    @property
    def is_ahead(self) -> bool:
        return bool(self._owed)

    def load(self, source: bytes, context: SeatContext) -> list[str]:
        """Load the bot, and return any notes on likely mistakes."""
        self.process.send(source.hex())
        with self._loading(context) as deadline:
            reply = self._read(self.process.receive(deadline))
        self.wants_history = bool(reply.get("history"))
        self.wants_clock = bool(reply.get("clock"))
        self._wants_params = bool(reply.get("params"))
        if self._settings.params and not self._wants_params:
            raise BotFailure(TAKES_NO_PARAMS)
        notes = reply.get("notes")  # The bot could have written anything here.
        return [one_line(str(n)) for n in notes[:MOST_NOTES]] if isinstance(notes, list) else []

    def send_ahead(self, move_requests: Sequence[MoveRequest]) -> None:
        """Send them in one batch. They share one move's limit, so no bot can save up time.

        An honest one loses next to nothing by that, since it soon leaves the rest unanswered.
        """
        seconds = min(SECONDS_AHEAD, SHARE_AHEAD * self._settings.seconds)
        if move_requests[0].context.match_seconds is not None:
            seconds = min(seconds, SHARED_SECONDS / 2)  # The rest is for unpacking them.
        self._sent_together, self._nanoseconds = len(move_requests), ()
        # Each is packed by itself, so that a bot which changes one view changes no other.
        requests = [marshal.dumps(self._request(*each), MARSHAL_FORMAT) for each in move_requests]
        batch = marshal.dumps((seconds, requests), MARSHAL_FORMAT)
        self._deadline = self._send(str(len(batch)), move_requests[0].context, b"\n" + batch)
        self._owed += (move_request.context for move_request in move_requests)

    def correct_move_times(self, sent_ahead: Sequence[MoveRequest]) -> None:
        """Use the bot's own times, as the wait for the first answer may cover all the others."""
        with suppress(IndexError, OverflowError, TypeError):  # The bot could have written anything.
            for move_request, nanoseconds in zip(sent_ahead, self._nanoseconds, strict=False):
                move_request.context.move_times[-1] = nanoseconds / 1e9

    def ask(self, view: View, legal: list[str], seed: int, context: SeatContext) -> str:
        if not (was_sent_ahead := bool(self._owed)):
            request = _to_json(self._request(view, legal, seed, context))
            self._deadline = self._send(request, context)
        elif self._owed.popleft() is not context:
            raise RuntimeError("Questions must be asked in the order in which they were sent.")
        elif isinstance(self._deadline, BankDeadline):
            self._deadline.charge_to(context, self._sent_together)
        line = self.process.next_line(self._deadline)
        if self._owed and line in legal:
            if isinstance(self._deadline, BankDeadline):
                self._deadline.charge()
            return line
        self._owed.clear()
        self._deadline.check_use()
        if line in legal:
            return line
        reply = self._read(line)
        if was_sent_ahead:
            self._nanoseconds = reply.get("nanoseconds")
        answer = str(reply.get("move", ""))
        if (move := _as_move(answer, view, legal)) not in legal:
            raise RecoverableFailure(_not_legal(answer, legal))
        return move

    def _read(self, line: str) -> dict[str, Any]:
        try:
            reply = dict(json.loads(line))
        except (RecursionError, TypeError, ValueError):
            raise BotFailure("The bot wrote into the pipe that carries its moves.") from None
        if "error" in reply:
            raise RecoverableFailure(str(reply["error"]))
        return reply


class JsonLinesProtocol(BotProtocol):
    """A program has loaded when it reads its input."""

    def prove_start(self, context: SeatContext) -> None:
        """Wait until it reads, without asking for a move. The process is of no use afterwards."""
        self.process.send(" ", end=b"")
        with self._loading(context) as deadline:
            self.process.await_reading(deadline, _is_a_move_in_any_game)

    def ask(self, view: View, legal: list[str], seed: int, context: SeatContext) -> str:
        """The first line that it prints that is a move of the game. Other lines are debugging."""
        for line in self.process.unread():
            extra = self._move_or_note(line, view, legal)
            # A second answer to another match's request is no failure in this match.
            if extra and self.last_answered in (None, context.id):
                raise BotFailure(
                    f"The bot printed {extra!r} without being asked. "
                    "Print one move for each request, and anything else to standard error."
                )
        request = _to_json(self._request(view, legal, seed, context))
        if self.has_answered:
            deadline = self._send(request, context)
        else:
            self.process.send(request)
            with self._loading(context) as deadline:
                self.process.await_reading(deadline, _is_a_move_in_any_game)
            deadline = self._to_answer(context, FIRST_MOVE_SECONDS)
        try:
            while not (move := self._move_or_note(self.process.receive(deadline), view, legal)):
                pass
        except TooSlow as error:
            advice = "An answer is a move alone on a line, ended and flushed."
            raise TooSlow(f"{error} {advice}", error.task) from None
        if move not in legal:
            raise BotFailure(_not_legal(move, legal))
        self.has_answered = True
        return move

    def _move_or_note(self, line: str, view: View, legal: list[str]) -> str:
        if not (move := _as_move(_bare(line), view, legal)):
            self.process.note(line + "\n")
        return move


def _bare(line: str) -> str:
    """A move may come bare or as a JSON string."""
    if (text := line.strip()).startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text))
    return text.strip('"')


def _is_a_move_in_any_game(line: str) -> bool:
    return any(_as_move(_bare(line), {"game": game}, []) for game in GAMES)


def _as_move(text: str, view: View, legal: list[str]) -> str:
    """The move in its written form, legal or not. Empty if the text is no move at all.

    In a game without a notation, only a legal move can be told from other text.
    """
    if text in legal:
        return text
    if len(text) <= LONGEST_MOVE and (game := GAMES.get(view.get("game", ""))):
        with suppress(MalformedMove):
            if (move := game.normalise(text)) in legal or game.notation:
                return move
    return ""


def _not_legal(answer: str, legal: list[str]) -> str:
    return (
        f"The bot answered {shortened(answer, LONGEST_MOVE)!r}, which is not legal now. "
        f"Legal moves: {', '.join(legal)}."
    )
