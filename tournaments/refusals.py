from players.common.refusals import Refusal


class WrongStatus(Refusal):
    """The tournament's or the competition's status does not allow this."""

    status, code = 409, "wrong_status"


class TooFewEntrants(Refusal):
    """The format needs more entrants than there are."""

    status, code = 409, "too_few_entrants"


class AlreadyEntered(Refusal):
    """The player is an entrant already, or the member has entered one."""

    status, code = 409, "already_entered"


class WrongJoinCode(Refusal):
    """The join code is wrong, or has been replaced. Ask the organiser for the link."""

    status, code = 403, "wrong_join_code"


class NotAMember(Refusal):
    """Only a member can do this. Join with the organiser's link."""

    status, code = 403, "not_a_member"


class AlreadyMember(Refusal):
    """The account has joined the competition, a team or the staff already."""

    status, code = 409, "already_member"


class CompetitionFull(Refusal):
    """The competition has as many members as its organiser allows."""

    status, code = 409, "competition_full"


class TeamFull(Refusal):
    """The team has as many members as the competition allows."""

    status, code = 409, "team_full"
