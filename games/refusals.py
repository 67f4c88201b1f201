from players.common.refusals import Refusal, Unavailable


class NotSeated(Refusal):
    """The caller holds no such seat in this match."""

    status, code = 403, "not_seated"


class MoveForced(Refusal):
    """The server has already moved for the caller at this turn."""

    status, code = 409, "move_forced"


class StaleTurn(Refusal):
    """The match is at another turn."""

    status, code = 409, "stale_turn"


class MatchNotRunning(Refusal):
    """The match has not started, or is over."""

    status, code = 409, "match_not_running"


class NotYourTurn(Refusal):
    """Another seat is to move."""

    status, code = 409, "not_your_turn"


class MoveNotLegal(Refusal):
    """The move is not one of `legal_moves`."""

    status, code = 422, "illegal_move"


class NoOpenSeat(Refusal):
    """The match has no open seat."""

    status, code = 409, "no_open_seat"


class NotCancellable(Refusal):
    """The match has started with somebody else's player, or is over."""

    status, code = 409, "not_cancellable"


class RecordSealed(Refusal):
    """The match, or one that shares its deals, is not over."""

    status, code = 409, "record_sealed"


class ReviewNotReady(Unavailable):
    """The review is not ready, because the server's workers are busy or have stopped."""

    code = "review_not_ready"


class ReviewFailed(Unavailable):
    """The server could not review this match. Its admins can see why."""

    code = "review_failed"


class BotChanged(Refusal):
    """A hosted player's file has changed or gone. A new version needs a new player."""

    status, code = 409, "bot_changed"


class NoVersion(Refusal):
    """The player has no upload that has passed its check."""

    status, code = 409, "no_version"


class TakesNoUploads(Refusal):
    """The player was not created with `uploads`."""

    status, code = 409, "takes_no_uploads"
