from players.common.refusals import Refusal


class WrongStatus(Refusal):
    """The tournament's status does not allow this."""

    status, code = 409, "wrong_status"


class TooFewEntrants(Refusal):
    """The format needs more entrants than there are."""

    status, code = 409, "too_few_entrants"


class AlreadyEntered(Refusal):
    """The player is an entrant already."""

    status, code = 409, "already_entered"
