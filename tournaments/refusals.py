from players.refusals import Refusal


class WrongStatus(Refusal):
    """The tournament's status does not allow this."""

    status, code = 409, "wrong_status"


class TooFewEntrants(Refusal):
    """There are fewer entrants than seats at a table."""

    status, code = 409, "too_few_entrants"


class AlreadyEntered(Refusal):
    """The player is an entrant already."""

    status, code = 409, "already_entered"
