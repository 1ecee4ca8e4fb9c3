"""A judge behind an HTTP API."""

import re
from typing import Any

import msgspec

from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.protocol import JobFault, JudgeDown, Reply, Unanswered
from evalproc.judges.providers import table
from evalproc.judges.providers.credentials import auth_for, fixed_key
from evalproc.judges.providers.http_errors import Complaint
from evalproc.model import Job
from evalproc.support.http_client import MAX_REPLY_BYTES, NoReply, Poster

_MOST_ADAPTATIONS = 12
_STRETCH = 8  # how much more room a reply gets after one was cut off
_MOST_STRETCH = 64
_ABOUT_ROOM = re.compile(r"max_\w*tokens|context|model length")


class HttpJudge:
    def __init__(self, name: str, judge: JudgeSettings) -> None:
        _check_place(name, judge)
        self._wire = wire = table.wire_format(judge)
        self._key = fixed_key(judge)
        self._stretch = 1
        self._has_answered = False
        own = {header.lower(): value.get_secret_value().strip() for header, value in judge.headers.items()}
        headers = {"content-type": "application/json"} | wire.headers | own
        auth = auth_for(name, judge, wire.url)
        try:
            self._poster = Poster(wire.url, headers, judge.timeout, judge.tls, auth)
        except ValueError as error:
            raise Mistake(("judges", name), str(error)) from None

    async def attempt(self, job: Job) -> Reply:
        for _ in range(_MOST_ADAPTATIONS):
            stretch = self._stretch
            request = self._wire.request(job, stretch)
            try:
                answer = await self._exchange(job, request)
            except JobFault as fault:
                if fault.error_type == "cut_off":
                    self._stretch = max(self._stretch, min(stretch * _STRETCH, _MOST_STRETCH))
                raise
            if isinstance(answer, Reply):
                return answer
            if answer.status not in (400, 422):
                break
            if stretch > 1 and _ABOUT_ROOM.search(answer.text):
                self._stretch = min(self._stretch, stretch // 2)
            elif answer.is_about_the_text or not self._wire.adapt(request, answer.text):
                break
        assert isinstance(answer, Complaint)
        error = answer.error()
        if isinstance(error, JobFault) and error.error_type == "bad_request" and not self._has_answered:
            return await self._without_schema(job, request, error)
        raise error

    async def aclose(self) -> None:
        await self._poster.aclose()

    async def _without_schema(self, job: Job, request: dict[str, Any], error: JobFault) -> Reply:
        """A server may refuse the schema in any words. Only a verdict without it shows that it did."""
        if plain := self._wire.without_schema(request):
            try:
                answer = await self._exchange(job, plain)
            except JobFault as fault:
                error.usage = fault.usage
            else:
                if isinstance(answer, Reply):
                    self._wire.drop_schema()
                    return answer
        raise error

    async def _exchange(self, job: Job, request: dict[str, Any]) -> Reply | Complaint:
        try:
            response = await self._poster.post(msgspec.json.encode(request))
        except NoReply as error:
            if not error.connected:
                raise JudgeDown("unreachable", str(error)) from None
            raise Unanswered("timeout" if error.timed_out else "server_error", str(error)) from None
        if not response.ok:
            return Complaint(response, self._key)
        if len(response.body) > MAX_REPLY_BYTES:
            raise JobFault("invalid_reply", "the reply is over 1 MiB", retry=True)
        try:
            reply = self._wire.reply(job, response.body)
        except JobFault as fault:
            if fault.error_type == "invalid_reply" and (complaint := Complaint.inside(response, self._key)):
                return complaint
            raise
        self._has_answered = True
        return reply


def _check_place(name: str, judge: JudgeSettings) -> None:
    """Not part of the config's check, because only a worker's environment need tell it."""
    is_signed = not (fixed_key(judge) or judge.api_key_file)
    if table.cloud(judge) == "aws" and not table.region(judge) and (is_signed or not judge.base_url):
        raise Mistake(("judges", name, "region"), "set `region`, or the variable AWS_REGION")
    if "{project}" in table.listing(judge).path and not table.project(judge):
        raise Mistake(("judges", name, "project"), "set `project`, or the variable GOOGLE_CLOUD_PROJECT")
