"""Reading moves as people type them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from games.engine.errors import MalformedMove


@dataclass(frozen=True, kw_only=True)
class Notation:
    """A move is a verb and any number of cards."""

    verbs: tuple[str, ...]
    cards: tuple[str, ...]
    """In the order that a move lists them."""
    aliases: Mapping[str, str] = field(default_factory=dict)

    def normalise(self, text: str) -> str:
        """The move in canonical form, whatever its letter case, spacing and card order."""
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
        cards = sorted((spellings[word] for word in words), key=self.cards.index)
        return " ".join([verb, *cards])
