"""The features that are timed through each way of calling them, and their inputs at any size."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from urllib.parse import urlencode

from .load import Load

BUN = "bun"
REDIS = "redis"
BUN_TLS = "bun-tls"
TLS = "tls"
HTTP2 = "h2"
CLIENT_WAYS = ("client", "client-h2")
SECURE_WAYS = (TLS, HTTP2, BUN_TLS)
_ENGINES = ("sqlite", "postgres")
_STORED_ROWS = 5000

_JSON = "application/json"
_NDJSON = "application/x-ndjson"
_EVENT_STREAM = "text/event-stream"
_END_MARK = "id: sluice-end\n\n"
_CONNECTIONS = 8


@dataclass(frozen=True)
class Feature:
    """`load(size)` has a path that lacks its way. The last size is ten times the one before it."""

    name: str
    description: str
    ways: Sequence[str]
    unit: str
    sizes: Sequence[int]
    load: Callable[[int], Load]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _visit(cookies: int) -> Load:
    """The head that Chrome sends for a link, with that many cookies of other people's before the one that is read."""
    chance = random.Random(cookies)
    jar = [f"_ga_{chance.randbytes(5).hex()}=GS1.1.{chance.randbytes(20).hex()}" for _ in range(cookies)]
    language = "en-GB,en-US;q=0.9,en;q=0.8,de;q=0.7"
    headers = (
        'sec-ch-ua: "Chromium";v="130", "Google Chrome";v="130", "Not?A_Brand";v="99"',
        "sec-ch-ua-mobile: ?0", 'sec-ch-ua-platform: "Windows"', "Upgrade-Insecure-Requests: 1",
        "User-Agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Chrome/130.0.0.0 Safari/537.36",
        "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8,"
        "application/signed-exchange;v=b3;q=0.7",
        "Sec-Fetch-Site: same-origin", "Sec-Fetch-Mode: navigate", "Sec-Fetch-User: ?1", "Sec-Fetch-Dest: document",
        "Referer: https://shop.example/catalogue/kitchen?page=3&sort=price", "Accept-Encoding: gzip, deflate, br, zstd",
        f"Accept-Language: {language}", f"Cookie: {'; '.join([*jar, 'session=4f1c9a7be2d84c03'])}")
    visit = {"item": 73019, "search": "crème brûlée", "language": language, "session": "4f1c9a7be2d84c03"}
    return Load(f"/items/73019?{urlencode({'utm_source': 'newsletter', 'q': visit['search']})}", _JSON, _json(visit),
                connections=64, headers=headers)


def _visit_once(cookies: int) -> Load:
    load = _visit(cookies)
    return replace(load, headers=(*load.headers, "Connection: close"), connections=16, pattern="connections")


def _note(words: str, chance: random.Random) -> dict[str, object]:
    return {"text": " ".join(chance.choices(words.split(" "), k=150))}


def _place(chance: random.Random) -> object:
    return {"latitude": chance.uniform(1, 90), "longitude": -chance.uniform(1, 180),
            "price": (chance.randrange(10_000) * 10 + chance.randrange(1, 10)) / 100}


def _account(chance: random.Random) -> dict[str, object]:
    numbers = "id owner_id branch_id created_at updated_at logins failed_logins credit_limit"
    texts = "first_name last_name email phone street city postcode country"
    return {**{name: chance.randrange(10 ** chance.randrange(1, 14)) for name in numbers.split()},
            **{name: chance.randbytes(chance.randrange(2, 16)).hex() for name in texts.split()},
            **{name: chance.random() < 0.5 for name in ("active", "verified", "locked", "subscribed")},
            **{name: chance.choice([None, "someone"]) for name in ("nickname", "referrer")},
            "balance": chance.randrange(100_000) + 0.25, "interest_rate": chance.uniform(1, 9)}


def _category(chance: random.Random, depth: int = 5) -> object:
    return {"id": chance.randrange(100_000), "tags": chance.sample(["new", "sale", "garden", "kitchen"], depth % 3),
            "children": [_category(chance, depth - 1) for _ in range(chance.randrange(1, 3) if depth else 0)]}


def _echo(path: str, element: Callable[[random.Random], object], kilobytes: int) -> Load:
    chance = random.Random(path)
    elements: list[str] = []
    size = 0
    while size < kilobytes * 1000:
        elements.append(_json(element(chance)))
        size += len(elements[-1].encode()) + 1
    body = f"[{','.join(elements)}]"
    return Load(path, _JSON, body, _CONNECTIONS, body=body)


def _shape(name: str, what: str, path: str, element: Callable[[random.Random], object], *more_ways: str) -> Feature:
    return Feature(name, f"A JSON array of {what} is read and written back.",
                   ("typed", "canonical", "coroutine", "by-element", "dynamic", BUN, *more_ways), "kB", (1, 100, 1000),
                   partial(_echo, path, element))


def _bytes(kilobytes: int) -> Load:
    body = random.Random(0).randbytes(kilobytes * 500).hex()
    return Load("/bytes", "text/plain", body, _CONNECTIONS, body=body, body_type="text/plain")


def _survey(answers: int) -> Load:
    survey = {"name": "Zoë Müller", "answer": [f"réponse n°{i}: yes & no, 50% of the time" for i in range(answers)]}
    return Load("/survey", _JSON, _json(survey), _CONNECTIONS, body=urlencode(survey, doseq=True),
                body_type="application/x-www-form-urlencoded")


def _readings(media_type: str, count: int) -> Load:
    values = [_json({"sensor": i, "unit": "celsius", "value": i + 0.5}) for i in range(count)]
    bodies = {_EVENT_STREAM: "".join(f"data: {value}\n\n" for value in values) + _END_MARK,
              _NDJSON: "".join(f"{value}\n" for value in values), _JSON: f"[{','.join(values)}]"}
    return Load(f"/readings?n={count}", media_type, bodies[media_type], _CONNECTIONS,
                headers=(f"Accept: {media_type}",))


def _page(size: int) -> str:
    return f"data: {'x' * size}\n\n"


def _pages(kilobytes: int) -> Load:
    return Load(f"/pages?n=8&size={kilobytes * 1000}", _EVENT_STREAM, _page(kilobytes * 1000) * 8 + _END_MARK,
                _CONNECTIONS, headers=(f"Accept: {_EVENT_STREAM}",))


def _total(count: int) -> Load:
    return Load(f"/total?n={count}", _JSON, str(3 * sum(range(count))), _CONNECTIONS)


def _broadcast(size: int) -> Load:
    return Load("/subscribe", _EVENT_STREAM, _page(size), _CONNECTIONS, depth=4, pattern="broadcast",
                publish=f"/publish?size={size}&n=")


@cache
def _stored(table: str) -> list[dict[str, object]]:
    chance = random.Random(table)
    return [_account(chance) if table == "accounts" else _note(_SCRIPTS, chance) for _ in range(_STORED_ROWS)]


def stored_tables() -> str:
    """SQL that either engine runs."""
    types = {int: "BIGINT", float: "DOUBLE PRECISION", bool: "BOOLEAN"}
    statements = []
    for table in ("accounts", "notes"):
        columns = [f"{name} {types.get(type(value), 'TEXT')}" for name, value in _stored(table)[0].items()]
        statements.append(f"CREATE TABLE {table} (place INTEGER PRIMARY KEY, {', '.join(columns)});")
        for place, row in enumerate(_stored(table)):
            values = [f"'{value}'" if isinstance(value, str) else _json(value) for value in row.values()]
            statements.append(f"INSERT INTO {table} VALUES ({place}, {', '.join(values)});")
    return "\n".join(statements)


def _rows(table: str, count: int) -> Load:
    return Load(f"/{table}?n={count}", _JSON, _json(_stored(table)[:count]), _CONNECTIONS)


def _deliveries(count: int) -> Load:
    rows = [{"id": 0, "name": f"crate n°{i}", "price": i + 0.25, "stock": i} for i in range(count)]
    return Load("/deliveries", _JSON, str(count), _CONNECTIONS, body=_json(rows))


_SCRIPTS = "größe поток 流れ δέλτα 🌊 été and نهر"
_REMOTE = (*SECURE_WAYS, *CLIENT_WAYS)
_HANDLERS = ("typed", "canonical", "coroutine", BUN)
_STREAMS = ("operators", "coroutine", "iterate", "subscribe_on", "publish_on", BUN)

FEATURES = [
    Feature("headers", "A browser's request, of which a path variable, a query value, a header and a cookie are read.",
            (*_HANDLERS, *SECURE_WAYS), "cookies", (10, 100), _visit),
    Feature("connections", "The same on a new connection each time.", (*_HANDLERS, *SECURE_WAYS), "cookies",
            (10, 100), _visit_once),
    _shape("long-strings", "paragraphs", "/notes", partial(_note, "the of a stream and reactive demand to is socket")),
    _shape("escaped-strings", "source code", "/notes", partial(_note, 'if (a) "b" {\n\t} c:\\d return\n x = "y";')),
    _shape("non-ascii", "text in several scripts", "/notes", partial(_note, _SCRIPTS), *_REMOTE),
    _shape("floats", "coordinates and prices", "/places", _place),
    _shape("wide", "structs with 24 members", "/accounts", _account, *_REMOTE),
    _shape("nested", "trees, six levels deep", "/categories", _category),
    Feature("bytes", "A body is read whole and sent back.", (*_HANDLERS, *_REMOTE), "kB", (1, 100, 1000), _bytes),
    Feature("form", "A URL-encoded form is answered with its fields as JSON.", ("typed", "canonical", BUN), "fields",
            (5, 500, 5000), _survey),
    Feature("events", "An event stream of small structs.", (*_STREAMS, *_REMOTE), "events", (10, 1000, 10_000),
            partial(_readings, _EVENT_STREAM)),
    Feature("ndjson", "The same as NDJSON.", ("operators", BUN), "lines", (1000, 10_000), partial(_readings, _NDJSON)),
    Feature("array", "The same as a JSON array.", ("operators", BUN), "elements", (1000, 10_000),
            partial(_readings, _JSON)),
    Feature("large-events", "An event stream of eight long texts.",
            [way for way in (*_STREAMS, *_REMOTE) if way != "iterate"], "kB each", (100, 1000), _pages),
    Feature("steps", "The sum of a series of calls, each made when the last has answered.", _STREAMS, "calls",
            (10, 1000, 10_000), _total),
    Feature("wide-rows", "Rows of 24 columns are read into structs and sent as JSON.", _ENGINES, "rows",
            (5, 500, _STORED_ROWS), partial(_rows, "accounts")),
    Feature("text-rows", "The same for rows that each hold a paragraph in several scripts.", _ENGINES, "rows",
            (5, 500, _STORED_ROWS), partial(_rows, "notes")),
    Feature("saved-rows", "A JSON array is stored with save_all.", _ENGINES, "rows", (1, 100, 1000), _deliveries),
    Feature("broadcast", "Eight subscribers get four events at a time. Figures are for each event that one receives, "
            "and leave out Redis's own time.", ("hub", REDIS, BUN), "bytes", (100, 100_000, 1_000_000), _broadcast),
]
