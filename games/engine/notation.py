"""Reading moves as people type them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from games.engine.errors import MalformedMove


@dataclass(frozen=True, kw_only=True)
class Notation:
    """A move is a verb and any number of cards, or of other words such as squares."""

    verbs: tuple[str, ...]
    cards: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)
    sort: bool = False
    """Whether the order of a move's cards does not matter. They then get the order of `cards`."""

    def normalise(self, text: str) -> str:
        """The move in canonical form, whatever its letter case and spacing."""
        # A bot can answer with anything, such as None when it forgets to return.
        verb, *words = text.lower().split() if isinstance(text, str) and text.strip() else [""]
        if verb not in self.verbs:
            raise MalformedMove(
                f"{text!r} is not a move. Moves start with one of: {', '.join(self.verbs)}."
            )
        spellings = {card.lower(): card for card in self.cards} | dict(self.aliases)
        for word in words:
            if word not in spellings:
                raise MalformedMove(
                    f"{word!r} is not a card. The cards are: {' '.join(self.cards)}."
                )
        cards = [spellings[word] for word in words]
        return " ".join([verb, *(sorted(cards, key=self.cards.index) if self.sort else cards)])
