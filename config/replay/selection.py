"""Which of a file's matches get a page."""

from collections.abc import Mapping
from random import Random

from games.engine.record import Record, has_lost


class Selection:
    """Keeps the matches that were asked for, or a uniform random sample if there are too many."""

    def __init__(self, most: int, player: str | None = None, *, lost: bool = False) -> None:
        self.player = player
        self.total = self.wanted = 0
        self.names: set[str] = set()
        self._most, self._lost = most, lost
        self._kept: list[tuple[int, Record]] = []
        self._rng = Random(0)

    def resolve_display_name(self, display_names: Mapping[str, object]) -> None:
        """Resolve the selected player to its name, if it was given by its display name."""
        called = [name for name, shown in display_names.items() if shown == self.player]
        if len(called) == 1 and self.player not in display_names:
            self.player = called[0]

    def offer(self, record: Record) -> None:
        self.total += 1
        self.names.update(filter(None, record["players"]))
        if not self._is_wanted(record):
            return
        self.wanted += 1
        if len(self._kept) < self._most:
            self._kept.append((self.total, record))
        elif (place := self._rng.randrange(self.wanted)) < self._most:
            self._kept[place] = (self.total, record)

    def kept(self) -> dict[int, Record]:
        """The kept records by their numbers in the file, in order."""
        return dict(sorted(self._kept, key=lambda numbered: numbered[0]))

    def _is_wanted(self, record: Record) -> bool:
        if self.player is None:
            return True
        return has_lost(record, self.player) if self._lost else self.player in record["players"]
