"""The hot paths' queries must give what the ORM gives, on either database."""

import uuid

import pytest
from django.db import IntegrityError, connection, transaction
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.models import Match, Seat, Wakeup
from players.common.statements import compiled_once, insert_row, insert_rows, update_rows
from players.models import Player

AWKWARD = "tab\t, line\n, \\N, %s, ' and \" in Blåbær"


def new_match(**fields):
    return Match(game="lama", options={AWKWARD: [None, 1.5]}, seed=AWKWARD, **fields)


def stored(match):
    return model_to_dict(Match.objects.get(pk=match.pk))


def test_a_query_is_built_once_and_then_takes_any_arguments(db):
    built = []

    @compiled_once
    def named(*names):
        built.append(len(names))
        return Player.objects.filter(name__in=names, owner=None).order_by("name")

    assert [p.name for p in named("search", "greedy")] == ["greedy", "search"]
    assert [p.name for p in named("random", AWKWARD)] == ["random"]
    assert named("search")[0].params == Player.objects.get(name="search").params
    assert built == [2, 1]


def test_related_rows_come_with_it(owner, django_assert_num_queries):
    match_id = uuid.UUID(owner.new_match("north", None)["id"])
    seats = compiled_once(
        lambda pk: Seat.objects.filter(match=pk).select_related("player", "match")
    )
    with django_assert_num_queries(1):
        taken, empty = seats(match_id)
        assert (taken.player.name, empty.player) == ("north", None)
    assert model_to_dict(taken.match) == stored(taken.match)


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_what_is_inserted_and_updated_reads_back_the_same(db, rows):
    bystander, matches = new_match(), [new_match(tournament_id=uuid.uuid4()) for _ in range(rows)]
    insert_rows([bystander])
    insert_rows(matches)
    assert list(map(stored, matches)) == list(map(model_to_dict, matches))

    for number, match in enumerate(matches):
        match.moves, match.expires_at = [AWKWARD, number], timezone.now()
    update_rows(matches, ["moves", "expires_at", "result"])
    matches.append(bystander)
    assert list(map(stored, matches)) == list(map(model_to_dict, matches))
    assert Match.objects.filter(result__isnull=True).count() == rows + 1


def test_one_row_learns_its_id(db):
    pk = insert_row(Wakeup(topics=AWKWARD))
    assert Wakeup.objects.get(pk=pk).topics == AWKWARD


def test_a_broken_constraint_raises_djangos_error(db):
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_rows([new_match()] * 2)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has versions without it")
def test_no_statement_needs_returning(owner, monkeypatch):
    for feature in ("can_return_columns_from_insert", "can_return_rows_from_bulk_insert"):
        monkeypatch.setattr(type(connection.features), feature, False)
        monkeypatch.delitem(vars(connection.features), feature, raising=False)
    with CaptureQueriesContext(connection) as queries:
        owner.play_own_turns(owner.new_match("north", "south", options={"round_limit": 1}))
    assert not any("RETURNING" in query["sql"] for query in queries)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own settings")
def test_sqlite_flushes_the_drives_cache_where_it_can(db):
    assert connection.cursor().execute("PRAGMA fullfsync").fetchone() == (1,)
