class EngineError(Exception):
    """Input that the rules refuse. The message can be shown to a user."""


class UnknownGame(EngineError):
    pass


class BadGame(EngineError):
    """A game whose code cannot be loaded, or has failed."""


class BadSeatCount(EngineError):
    pass


class BadOptions(EngineError):
    def __init__(self, faults: dict[str, str]) -> None:
        super().__init__(faults)
        self.faults = faults

    @property
    def lines(self) -> list[str]:
        return [f"{name}: {fault}" for name, fault in self.faults.items()]

    def __str__(self) -> str:
        return " ".join(self.lines)


class BadMove(EngineError):
    pass


class MalformedMove(BadMove):
    """The text is not a move of this game in any position."""


class IllegalMove(BadMove):
    """The text is a move, but not one that this position allows."""


class BadView(EngineError):
    """A view that no position of its game gives."""


class BadRecord(EngineError):
    """A record that is not what its seed and moves produce."""
