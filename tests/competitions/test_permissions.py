"""Who may read and change what, on every route and page, on a public and on a private server."""

import re

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from games.models import Match
from games.services import reviews
from players.common.refusals import Refusal
from players.models import Account, AccountEvent, Player
from tests.competitions.classes import FORM, PLAYS, QUITS
from tests.dashboard.browsing import add_fault, park, signed_in
from tests.support.api import ok
from tests.support.work import EndlessLease, work
from tournaments.models import AuditEntry, Member

ADA = {"ada"}  # She owns the team's player, and a remote one that sits in a match.
TEAM = ADA | {"teammate"}
MEMBERS = TEAM | {"classmate"}
ORGANISER, ADMIN = {"organiser"}, {"admin"}
STAFF = ORGANISER | {"assistant"}
MANAGERS = STAFF | ADMIN
ORGANISERS = ORGANISER | ADMIN | {"colleague"}
DASHBOARD = ORGANISERS | STAFF
ACCOUNTS = MEMBERS | DASHBOARD | {"stranger"}
KEY = {"ada's player key"}
READERS = ACCOUNTS | KEY | {"a visitor, unless it is private"}
EVERYONE = ACCOUNTS | KEY | {"a visitor"}
NOBODY = set()

NAME = {"real_name": "x"}
CUP = {"name": "x", "game": "lama", "format": "round_robin", "seats": 2, "rotations": 1}
API = {
    "POST moves/": (ACCOUNTS | KEY, {"moves": []}),
    "GET turns/": ACCOUNTS | KEY,
    "GET play/": EVERYONE,  # only the handshake, as the key comes in the first message
    "GET games/": READERS,
    "GET games/{game}/": READERS,
    "GET games/{game}/leaderboard/": READERS,
    "GET matches/": READERS,
    "POST matches/": (ACCOUNTS, {"game": "lama", "players": ["greedy", None]}),
    "GET matches/{match}/": READERS,
    "POST matches/{match}/join/": (ADA | KEY, {"player": "remote"}),
    "POST matches/{match}/leave/": ADA | KEY,
    "POST matches/{match}/cancel/": ADA | ADMIN,
    "GET matches/{match}/record/": READERS,
    "POST matches/{match}/moves/": (ADA | KEY, {"turn": 0, "move": "quit"}),
    "POST matches/{match}/resign/": ADA | KEY,
    "GET matches/{match}/events/": READERS,
    "GET seeks/": ACCOUNTS | KEY,
    "POST seeks/": (ADA | KEY, {"game": "lama", "seats": 2, "player": "remote"}),
    "DELETE seeks/{seek}/": ADA | KEY,
    "GET keys/": ACCOUNTS,
    "POST keys/": (EVERYONE, {"username": "ada", "password": "long enough"}),
    "DELETE keys/{key}/": ADA | ADMIN,
    "POST accounts/": (EVERYONE, {"username": "new", "password": "long enough"}),
    "DELETE accounts/{ada}/": ADA,
    "GET players/": READERS,
    "POST players/": (ACCOUNTS, {"name": "new"}),
    "GET players/{ada}/": READERS,
    "PATCH players/{ada}/": ADA | ADMIN,
    "POST players/{remote}/key/": ADA,
    "GET players/{ada}/ratings/": READERS,
    "GET players/{ada}/faults/": TEAM | STAFF,
    "GET players/{ada}/versions/": READERS,
    "POST players/{ada}/versions/": TEAM,
    "GET players/{ada}/versions/{number}/": READERS,
    "GET players/{ada}/versions/{number}/source/": TEAM | STAFF,
    "GET tournaments/": READERS,
    "POST tournaments/": (ORGANISERS, CUP),
    "GET tournaments/{final}/": READERS,
    "PATCH tournaments/{final}/": MANAGERS,
    "POST tournaments/{cup}/entries/": (ORGANISER | ADMIN, {"player": "careful"}),
    "DELETE tournaments/{final}/entries/{ada}/": MANAGERS,
    **{
        f"POST tournaments/{{final}}/{x}/": MANAGERS for x in ("start", "pause", "resume", "cancel")
    },
    "GET tournaments/{final}/log/": MANAGERS,
    "GET tournaments/{final}/standings/": READERS,
    "GET tournaments/{final}/standings.csv/": READERS,
    "GET tournaments/{final}/export.jsonl/": READERS,
    "GET competitions/": READERS,
    "POST competitions/": (ORGANISERS, {"name": "x", "game": "lama", "seats": 2}),
    "GET competitions/{course}/": READERS,
    "PATCH competitions/{course}/": MANAGERS,
    "DELETE competitions/{course}/": ORGANISER | ADMIN,
    **{
        f"POST competitions/{{course}}/{action}/": MANAGERS
        for action in ("close", "finish", "retry", "cancel")
    },
    **{
        f"GET competitions/{{course}}/{x}/": MANAGERS for x in ("delays", "log", "members", "staff")
    },
    "POST competitions/{course}/join-code/": STAFF,
    "POST competitions/{course}/members/": (ACCOUNTS, {"join_code": "{code}"}),
    "PATCH competitions/{course}/members/{ada}/": (ADA | STAFF, NAME),
    "DELETE competitions/{course}/members/{ada}/": MANAGERS,
    "POST competitions/{course}/members/{invited}/password-link/": STAFF,
    "POST competitions/{course}/team/": (MEMBERS, {"team_code": "{team_code}"}),
    "DELETE competitions/{course}/team/": MEMBERS,
    "POST competitions/{course}/staff/": (ORGANISER, {"username": "stranger"}),
    "DELETE competitions/{course}/staff/{assistant}/": ORGANISER,
    "POST competitions/{course}/baselines/": STAFF,
    "POST competitions/{course}/copy/": (STAFF, {"name": "x"}),
    "POST competitions/{course}/entries/": (ADA, {"player": "ada"}),
    "GET competitions/{course}/me/": MEMBERS,
    "GET competitions/{course}/leaderboard/": READERS,
    "GET competitions/{course}/records.jsonl/": READERS,
    "GET competitions/{course}/kit.zip/": READERS,
    "GET games/{game}/kit.zip/": READERS,
    "GET competitions/{course}/similarity/": STAFF,
    "GET competitions/{course}/results.csv/": STAFF,
    "GET competitions/{course}/sources.zip/": STAFF,
}
PAGES = {
    "GET ": READERS,
    "GET api/schema/": READERS,
    "GET api/docs/": READERS,
    **{f"GET {path}": EVERYONE for path in ("healthz", "readyz", "guide/", "join/{code}/")},
    **{f"GET {path}/": EVERYONE for path in ("sign-in", "sign-up", "reset/{account}/{token}")},
    "POST sign-out/": EVERYONE,
    "GET metrics": NOBODY,  # It takes only a token or a key.
    **{f"GET account/{rest}": ACCOUNTS for rest in ("", "password/", "erase/")},
    "POST account/keys/": ACCOUNTS,
    "POST account/keys/{key}/revoke/": ADA | ADMIN,
    "POST account/players/{remote}/": (ADA | ADMIN, {"max_matches": 3}),
    "POST account/players/{remote}/key/": ADA,
    **{f"GET games/{{game}}/{x}/": READERS for x in ("rules", "leaderboard", "ladder")},
    "GET games/{game}/play/": ACCOUNTS,
    "GET games/{game}/play/{played}/": ACCOUNTS,
    **{f"GET {x}/": READERS for x in ("matches", "tournaments", "competitions")},
    "GET matches/{match}/": READERS,
    "POST matches/{waiting}/join/": (ACCOUNTS, {"player": "remote"}),
    "POST matches/{match}/leave/": ADA,
    "POST matches/{match}/resign/": ADA,
    "POST matches/{match}/cancel/": ADA | ADMIN,
    "GET matches/{played}/reels/{zero}/": READERS,
    "GET matches/{played}/review/": READERS,
    "GET matches/{played}/views/{zero}/": READERS,
    **{f"GET players/{{ada}}/{rest}": READERS for rest in ("", "matches/", "versions/")},
    "POST players/{ada}/versions/{number}/use/": ADA,
    **{f"GET tournaments/{{final}}/{rest}": READERS for rest in ("", "matches/")},
    "POST tournaments/{cup}/enter/": (ORGANISER | ADMIN, {"player": "careful"}),
    "POST tournaments/{cup}/withdraw/{remote}/": ADA | ADMIN,
    **{f"GET competitions/{{course}}/{rest}": READERS for rest in ("", "matches/")},
    **{f"GET competitions/{{course}}/{x}/": MEMBERS for x in ("hand-in", "name", "team")},
    "POST competitions/{course}/team/leave/": MEMBERS,
    "POST competitions/{course}/use/{number}/": MEMBERS,
    "GET competitions/{course}/baseline/": STAFF,
    "GET hand-in/": ACCOUNTS,
    "GET players/": READERS,
    "GET players/{ada}/series/": ACCOUNTS,
    "GET seeks/{seek}/": ACCOUNTS,  # Anybody else is only told that the search has ended.
}
COMPETITION, TOURNAMENT = "tournaments/competition/", "tournaments/tournament/"
ADMIN_PAGES = {
    "GET ": DASHBOARD,
    "GET login/": EVERYONE,
    "GET players/account/add/": ADMIN,
    **{
        f"GET {model}/{rest}": ADMIN
        for model, row in [
            *[("players/account", "account"), ("players/accountevent", "event")],
            *[("players/key", "key"), ("players/player", "player"), ("games/job", "job")],
        ]
        for rest in ("", f"{{{row}}}/change/")
    },
    "POST players/account/{account}/set-role/": (ADMIN, {"role": "member"}),
    "POST players/account/{account}/activate/": ADMIN,
    "POST players/account/{account}/deactivate/": ADMIN,
    "POST players/key/{key}/revoke/": ADMIN,
    "POST players/player/{player}/save-profile/": (ADMIN, {"max_matches": 3}),
    "POST games/job/{job}/retry/": ADMIN,
    "POST games/match/{match}/cancel/": ADMIN,
    **{
        f"GET {model}{rest}": MANAGERS if rest else DASHBOARD
        for model, row in [
            *[("games/match/", "played"), ("games/botfault/", "fault"), (TOURNAMENT, "final")],
            *[("tournaments/auditentry/", "logged"), (COMPETITION, "course")],
        ]
        for rest in ("", f"{{{row}}}/change/")
    },
    **{f"GET {model}add/": ORGANISERS for model in (COMPETITION, TOURNAMENT)},
    **{f"POST {model}size/": (DASHBOARD, FORM | CUP) for model in (COMPETITION, TOURNAMENT)},
    f"GET {COMPETITION}{{course}}/edit/": MANAGERS,
    **{f"GET {COMPETITION}{{course}}/{page}/": STAFF for page in ("copy", "similarity")},
    **{
        f"POST {COMPETITION}{{course}}/{action}/": MANAGERS
        for action in ("close", "finish", "retry", "cancel", "remove/{ada}")
    },
    f"POST {COMPETITION}{{course}}/replace-link/": STAFF,
    f"POST {COMPETITION}{{course}}/add-staff/": (ORGANISER, {"username": "stranger"}),
    f"POST {COMPETITION}{{course}}/remove-staff/{{assistant}}/": ORGANISER,
    f"POST {COMPETITION}{{course}}/delete/": ORGANISER | ADMIN,
    "GET tournaments/member/": DASHBOARD,
    "GET tournaments/member/{member}/change/": STAFF,
    "POST tournaments/member/{member}/edit/": (STAFF, NAME),
    "POST tournaments/member/{member}/password-link/": STAFF,
    f"GET {TOURNAMENT}{{cup}}/edit/": ORGANISER | ADMIN,
    f"POST {TOURNAMENT}{{cup}}/enter/": (ORGANISER | ADMIN, {"player": "careful"}),
    **{
        f"POST {TOURNAMENT}{{final}}/{action}/": MANAGERS
        for action in ("start", "pause", "resume", "cancel", "disqualify/{ada}")
    },
}
TABLE = {
    (method, prefix + path): rule if isinstance(rule, tuple) else (rule, {})
    for prefix, rules in [("api/v1/", API), ("", PAGES), ("admin/", ADMIN_PAGES)]
    for (method, path), rule in ((name.split(" "), rule) for name, rule in rules.items())
}
DJANGOS_OWN = re.compile(
    r"admin/(search|logout|password_change|autocomplete|jsi18n|r/|\^|\(|"
    r"\w+/\w+/(<path:object_id>/(history/|delete/)?$|add/$))"
)
"""Pages that show nothing of ours, or that the dashboard's own tests find closed."""


def routes(patterns, prefix=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), getattr(each.callback, "cls", None)


def test_the_table_has_every_route_and_every_method_of_the_api():
    listed = {(method, re.sub(r"\{\w+\}", "*", path)) for method, path in TABLE}
    missing = []
    for route, view in routes(get_resolver().url_patterns):
        path = re.sub("<.*?>", "*", route)
        if view:
            methods = [m for m in ("GET", "POST", "PATCH", "DELETE") if hasattr(view, m.lower())]
            missing += [(method, path) for method in methods if (method, path) not in listed]
        elif not (DJANGOS_OWN.match(route) or {("GET", path), ("POST", path)} & listed):
            missing.append(path)
    assert missing == []


@pytest.fixture
def world(course, student, account, anyone, admin, settings):
    """The roles' API clients, and the values for the table's paths."""
    settings.OPEN_SIGNUP = True
    course.edit(team_size=2)
    ada = student("ada", PLAYS)
    clients = {
        "ada": ada,
        "teammate": course.team_up(account("teammate"), ada),
        "classmate": student("classmate", QUITS),
        "organiser": course.organiser,
        "admin": admin,
        "colleague": account("colleague", organiser=True),
        "ada's player key": ada.new_player("remote", invitable=True),
        "a visitor": anyone,
        **{name: account(name) for name in ("assistant", "stranger")},
    }
    ok(course.organiser.post(course.path("staff/"), username="assistant"), 201)
    invited = {"username": "invited", "password": "long enough", "join_code": course.code}
    ok(anyone.post("accounts/", **invited), 201)
    work()
    earlier = course.copy(members=True)
    work()
    earlier.close()
    (her := Account.objects.get(username="ada")).set_password("long enough")
    her.save()
    played = Match.objects.filter(tournament_id=course.id).first().pk
    reviews.review_match(str(played), EndlessLease())
    values = {
        **{name: name for name in ("ada", "remote", "assistant", "invited")},
        "game": "lama",
        "number": 1,
        "zero": 0,
        "course": course.id,
        "code": course.code,
        "team_code": course.review(ada)["team_code"],
        "final": earlier.now()["final"],
        "cup": course.organiser.new_tournament("remote", "greedy", start=False)["id"],
        "played": played,
        "fault": add_fault("ada", "It choked.").pk,
        "match": ada.new_match("remote", "remote")["id"],
        "seek": ok(ada.post("seeks/", game="idiot", seats=2), 201)["id"],
        "waiting": ada.new_match("remote", None)["id"],
        "account": (stranger := Account.objects.get(username="stranger")).pk,
        "key": her.keys.get(player=None).pk,
        "player": Player.objects.get(name="remote").pk,
        "member": Member.objects.get(competition=course.id, account__username="invited").pk,
        "logged": AuditEntry.objects.filter(tournament=course.id).first().pk,
        "event": AccountEvent.objects.first().pk,
        "job": park("It died.").pk,
    }
    sessions = {name: signed_in(name).cookies["sessionid"].value for name in ACCOUNTS}
    stranger.refresh_from_db()
    return clients, sessions, values | {"token": default_token_generator.make_token(stranger)}


@pytest.fixture
def refusals(monkeypatch):
    """Every refusal that is raised. A page may show one as a message, with the status 302."""
    raised, initialise = [], Refusal.__init__

    def note(self, *args, **kwargs):
        raised.append(self)
        initialise(self, *args, **kwargs)

    monkeypatch.setattr(Refusal, "__init__", note)
    return raised


def request_as(role, world, method, path, body):
    clients, sessions, _values = world
    if path.endswith("versions/") and path.startswith("api/") and method == "POST":
        return clients[role].upload("ada", QUITS)
    if path.endswith("baselines/"):
        return clients[role].send_file(f"/{path}", QUITS, player="reference")
    if path == "api/v1/play/":
        return Client().get(f"/{path}", **{"asgi.scope": {"type": "websocket"}})
    if path.startswith("api/v1/"):
        return clients[role].request(method, f"/{path}", body=None if method == "GET" else body)
    browser = Client()
    if role in sessions:
        browser.cookies["sessionid"] = sessions[role]
    return getattr(browser, method.lower())(f"/{path}", body)


@pytest.mark.slow
@pytest.mark.parametrize("is_private", [False, True])
def test_each_role_can_do_what_the_table_says_and_no_more(world, refusals, settings, is_private):
    settings.PRIVATE, wrong = is_private, {}
    for (method, route), (allowed, fields) in TABLE.items():
        path = route.format(**world[2])
        body = {k: v.format(**world[2]) if isinstance(v, str) else v for k, v in fields.items()}
        roles = EVERYONE if route.startswith("api/v1/") else EVERYONE - KEY
        let_in = set()
        for role in roles:
            refusals.clear()
            with transaction.atomic():
                response = request_as(role, world, method, path, body)
                transaction.set_rollback(True)
            statuses = {response.status_code, *(each.status for each in refusals)}
            must_sign_in = re.search(r"/(sign-in|login)/\?", response.get("Location", ""))
            if not (statuses & {401, 403, 404} or must_sign_in):
                assert statuses <= {101, 200, 201, 204, 301, 302, 409}, (
                    role,
                    method,
                    route,
                    refusals,
                )
                let_in.add(role)
        expected = allowed | ({"a visitor"} if allowed == READERS and not is_private else set())
        if difference := let_in ^ (expected & roles):
            wrong[method, route] = difference
    assert wrong == {}
