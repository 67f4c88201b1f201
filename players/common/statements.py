"""Queries for the hot paths. The ORM takes longer to compile a small query than to run it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet, Value
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

AnyModel = TypeVar("AnyModel", bound=Model)


class Slot(Value):
    """A placeholder for one argument. It puts itself in the SQL parameters, for `run` to fill."""

    def __init__(self, example: object, position: int) -> None:
        super().__init__(example)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Compiled(Generic[AnyModel]):
    """A queryset that is compiled to SQL once, and can be run with different arguments."""

    def __init__(self, queryset: QuerySet[AnyModel]) -> None:
        self._model = queryset.model
        self._compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._params = self._compiler.as_sql()
        select, layout = self._compiler.select, self._compiler.klass_info
        self._converters = self._compiler.get_converters([column for column, *_ in select])
        self._names = [select[index][0].target.attname for index in layout["select_fields"]]
        self._related = get_related_populators(layout, select, DEFAULT_DB_ALIAS)
        self._annotations = self._compiler.annotation_col_map

    def run(self, arguments: Sequence[object]) -> list[AnyModel]:
        connection = connections[DEFAULT_DB_ALIAS]
        params = [
            param.output_field.get_db_prep_value(arguments[param.position], connection)
            if isinstance(param, Slot)
            else param
            for param in self._params
        ]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, params)
            rows = cursor.fetchall()
        return list(map(self._build, self._compiler.apply_converters(rows, self._converters)))

    def _build(self, values: list[Any]) -> AnyModel:
        row = self._model.from_db(DEFAULT_DB_ALIAS, self._names, values[: len(self._names)])
        for related in self._related:
            related.populate(values, row)
        for name, column in self._annotations.items():
            setattr(row, name, values[column])
        return row


def compiled_once(build: Callable[..., QuerySet[AnyModel]]) -> Callable[..., list[AnyModel]]:
    """Make a function that builds a queryset return its rows, as iterating over it would.

    It is called once for each signature, with a `Slot` for every argument that is not None.
    """
    by_signature: dict[tuple[type, ...], Compiled[AnyModel]] = {}

    def fetch(*arguments: object) -> list[AnyModel]:
        signature = tuple(map(type, arguments))
        if signature not in by_signature:
            slots = [None if each is None else Slot(each, n) for n, each in enumerate(arguments)]
            by_signature[signature] = Compiled(build(*slots))
        return by_signature[signature].run(arguments)

    return fetch


def update_rows(rows: Sequence[Model], names: Iterable[str]) -> None:
    """Write these fields of the rows. `bulk_update` would build a slow CASE for each field."""
    if not rows:
        return
    meta = rows[0]._meta
    fields: list[Any] = [*map(meta.get_field, names), meta.pk]
    *changes, which = (f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {", ".join(changes)} WHERE {which}'
    params = _values(rows, fields)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        if len(params) == 1:
            cursor.execute(sql, params[0])  # psycopg would set up a pipeline for it
        else:
            cursor.executemany(sql, params)


def insert_row(row: Model) -> int:
    """As `save` for a new row whose id the database chooses. Returns that id."""
    table, marks, [values] = _insertion([row])
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        sql = f"INSERT INTO {table} VALUES ({marks})"
        if connection.vendor == "sqlite":  # which has RETURNING only from 3.35
            cursor.execute(sql, values)
            return int(cursor.lastrowid)
        cursor.execute(f"{sql} RETURNING id", values)
        return int(cursor.fetchone()[0])


def insert_rows(rows: Sequence[Model]) -> None:
    """As `bulk_create`, but it does not set the new ids on the rows."""
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    table, marks, params = _insertion(rows)
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", params)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for values in params:
                copy.write_row(values)


def _insertion(rows: Sequence[Model]) -> tuple[str, str, list[list[Any]]]:
    meta = rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f'"{meta.db_table}" ({columns})', ", ".join(["%s"] * len(fields)), _values(rows, fields)


def _values(rows: Sequence[Model], fields: Sequence[Any]) -> list[list[Any]]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [
        [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
        for row in rows
    ]


def lock_rows(rows: QuerySet[Any]) -> list[Any]:
    """Lock the rows and return their ids. Locking in id order prevents deadlocks."""
    return list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
