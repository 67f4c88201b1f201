from dataclasses import dataclass

from players.common.refusals import Forbidden, NotAuthenticated
from players.models import Account, Player


@dataclass(frozen=True)
class Caller:
    """Who is asking: nobody, an account, or an account's player by that player's key."""

    account: Account | None = None
    player: Player | None = None

    def plays_as(self, player: Player | None) -> bool:
        """Whether the caller may move for the player and see its hand. Admins get no exception."""
        if self.account is None or player is None or player.is_hosted:
            return False
        return player == self.player if self.player else player.owner_id == self.account.pk

    def owns(self, player: Player) -> bool:
        return self.is_account(player.owner_id)

    def is_account(self, account_id: int | None) -> bool:
        """Whether it is that account, and not just one of that account's players."""
        return self.account is not None and not self.player and self.account.pk == account_id

    def signed_in(self) -> Account:
        if self.account is None:
            raise NotAuthenticated
        return self.account

    def manager(self) -> Account:
        """The account, for actions other than playing. A player key is refused."""
        if self.player:
            raise Forbidden(f"This key only plays as {self.player}. Use the account's key.")
        return self.signed_in()
