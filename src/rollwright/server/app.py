"""The web application: reading requests within limits, and keeping slow work out of the way of rolls."""

from __future__ import annotations

import json
import os
from asyncio import get_running_loop
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from rollwright import files
from rollwright.diagnostics import LOCALES, Phrase, RollwrightError, refusal, supported_locale
from rollwright.engine import Engine
from rollwright.server import routes
from rollwright.server.bodies import Body, Refusal
from rollwright.server.page import add_playground

MOST_BODY_BYTES = 1 << 20
#: How `rollwright serve` hands its options to each worker.
OPTIONS_VARIABLE = "ROLLWRIGHT_SERVE"

_MOST_QUICK_BYTES = 1 << 16
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The body is over 1 MiB.", "model": Refusal},
    422: {"description": "The request is refused.", "model": Refusal},
}


def create_app(allow_origins: Sequence[str] = (), **engine_options: Any) -> FastAPI:
    """`engine_options` are those of `Engine`, but for `profile` and `locale`, which each request chooses."""
    # The interactive docs are off because they load scripts from other hosts.
    app = FastAPI(title="rollwright", version="1", docs_url=None, redoc_url=None)
    service = _Service(engine_options)
    for route, body in routes.POSTS.items():
        described = {
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": body.model_json_schema()}},
            }
        }
        app.post(
            f"/v1/{route.__name__}",
            name=route.__name__,
            operation_id=route.__name__,
            description=route.__doc__,
            responses=_REFUSALS,
            openapi_extra=described,
        )(service.endpoint(route, body))

    @app.get("/v1/systems", operation_id="systems", description=routes.systems.__doc__)
    def systems() -> Response:
        return _json(routes.systems(service.engines["full", LOCALES[0]]))

    add_playground(app)
    if allow_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=allow_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Content-Type"],
        )
    return app


def worker_app() -> FastAPI:
    """What uvicorn calls in each worker. `create_app`'s options come as JSON in the environment."""
    return create_app(**json.loads(os.environ.get(OPTIONS_VARIABLE, "{}")))


class _Service:
    def __init__(self, options: dict[str, Any]) -> None:
        self.engines = {
            (profile, locale): Engine(profile, locale=locale, **options)
            for profile in ("full", "basic")
            for locale in LOCALES
        }
        # Odds, rules sent inline and large bodies have their own threads, so a roll never waits for them.
        self._quick = ThreadPoolExecutor(8, "rollwright-quick")
        self._slow = ThreadPoolExecutor(2, "rollwright-slow")

    def endpoint(
        self, route: Callable[[Engine, Any], routes.Answer], model: type[Body]
    ) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            locale = LOCALES[0]
            try:
                content = await _content(request)
                data = files.parse_json(files.decode(content, "bad-value", MOST_BODY_BYTES), "bad-value")
                locale = (isinstance(data, dict) and supported_locale(data.get("lang"))) or locale
                body = _validated(data, model)
                engine = self.engines[body.profile, locale]
                is_slow = (
                    route is routes.odds
                    or len(content) > _MOST_QUICK_BYTES
                    or isinstance(data.get("system"), dict)
                    or isinstance(data.get("check"), dict)
                )
                return await get_running_loop().run_in_executor(
                    self._slow if is_slow else self._quick, lambda: _json(route(engine, body))
                )
            except RollwrightError as error:
                status = 413 if error.first.phrase.key == "limit.body" else 422
                return _json({"diagnostics": [d.to_dict() for d in error.within(locale).diagnostics]}, status)

        return answer


async def _content(request: Request) -> bytes:
    """Counted as it arrives, since a length may be missing or wrong."""
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > MOST_BODY_BYTES:
                raise refusal("limit.body", limit=MOST_BODY_BYTES)
    except ClientDisconnect:
        raise routes.bad_request(None, Phrase("request.cut-short")) from None
    return bytes(content)


def _validated(data: object, model: type[Body]) -> Body:
    if not isinstance(data, dict):
        raise routes.bad_request(None, Phrase("request.not-object"))
    try:
        body = model.model_validate(data)
    except ValidationError as error:
        problems = {
            str(problem["loc"][0]) if problem["loc"] else "": problem["type"]
            for problem in error.errors()[:50]
        }
        refusals = [routes.bad_request(key, _problem(key, kind, model)) for key, kind in problems.items()]
        raise RollwrightError(refused.first for refused in refusals) from None
    if supported_locale(body.lang) is None:
        raise refusal("bad-value.choice", name="lang", choices=", ".join(LOCALES)).amend(path="lang")
    return body


def _problem(key: str, kind: str, model: type[Body]) -> Phrase:
    if kind == "missing":
        return Phrase.of("shape.missing", name=key)
    properties = model.model_json_schema()["properties"]
    if key not in properties:
        return Phrase.of("request.unknown-key", name=key, choices=", ".join(properties))
    shapes = properties[key].get("anyOf", [properties[key]])
    choices = [
        name
        for shape in shapes
        for name in shape.get(
            "enum", [shape["type"] + "<integer>" * (shape.get("items") == {"type": "integer"})]
        )
    ]
    return Phrase.of("request.type", name=key, choices=", ".join(choices))


def _json(content: object, status: int = 200) -> Response:
    # ASCII, because users' text may hold lone surrogates, which UTF-8 cannot.
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")
