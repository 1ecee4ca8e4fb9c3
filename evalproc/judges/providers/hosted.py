"""A judge behind an HTTP API."""

import msgspec

from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.protocol import JobFault, JudgeDown, Reply, Unanswered
from evalproc.judges.providers.chat import Dialect
from evalproc.judges.providers.http_errors import Refusal
from evalproc.model import Job
from evalproc.support.http_client import MAX_REPLY_BYTES, NoReply, Poster


class HttpJudge:
    def __init__(self, name: str, judge: JudgeSettings, dialect: Dialect, key: str) -> None:
        self._dialect = dialect
        self._key = key
        own = {header.lower(): value.get_secret_value().strip() for header, value in judge.headers.items()}
        headers = {"content-type": "application/json"} | dialect.headers(key) | own
        try:
            self._poster = Poster(dialect.url, headers, judge.timeout, judge.tls)
        except ValueError as error:
            raise Mistake(("judges", name), str(error)) from None

    async def attempt(self, job: Job) -> Reply:
        while True:
            request = self._dialect.request(job)
            try:
                response = await self._poster.post(msgspec.json.encode(request))
            except NoReply as error:
                if not error.connected:
                    raise JudgeDown("unreachable", str(error)) from None
                raise Unanswered("timeout" if error.timed_out else "server_error", str(error)) from None
            if response.ok:
                if len(response.body) > MAX_REPLY_BYTES:
                    raise JobFault("invalid_reply", "the reply is over 1 MiB", retry=True)
                return self._dialect.reply(job, response.body)
            refusal = Refusal(response, self._key)
            if not (refusal.may_be_a_parameter and self._dialect.adapt(request, refusal.complaint)):
                raise refusal.error()

    async def aclose(self) -> None:
        await self._poster.aclose()
