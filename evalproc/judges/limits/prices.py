"""What a judge's tokens cost: the config's price, or the table that ships inside genai-prices."""

import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec import Struct

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import Usage
from evalproc.judges.providers import table


class _Tier(Struct, frozen=True):
    """USD for a million tokens of each kind."""

    above: int  # the input size past which it applies
    input: float
    output: float
    cache_read: float
    cache_write: float


class Tariff(Struct, frozen=True):
    tiers: tuple[_Tier, ...]  # for the largest inputs first

    def cost(self, usage: Usage) -> float:
        for tier in self.tiers:
            if usage.input_tokens > tier.above:
                break
        uncached = max(0, usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens)
        return (
            uncached * tier.input
            + usage.output_tokens * tier.output
            + usage.cache_read_tokens * tier.cache_read
            + usage.cache_write_tokens * tier.cache_write
        ) / 1e6


def _steps(price: Any) -> dict[int, float]:
    """By the input size past which each applies. `price` is a number, or genai-prices' tiered price."""
    return {-1: float(getattr(price, "base", price))} | {
        it.start: float(it.price) for it in getattr(price, "tiers", ())
    }


def _tariff(plain: Any, output: Any, *cached: Any) -> Tariff:
    kinds = [_steps(price or 0) for price in (plain, output, *(plain if it is None else it for it in cached))]

    def tier(above: int) -> _Tier:
        return _Tier(above, *(steps[max(start for start in steps if start <= above)] for steps in kinds))

    return Tariff(tuple(map(tier, sorted(set().union(*kinds), reverse=True))))


# Cached by the hour, because some prices change with the date or the time of day.
@lru_cache(256)
def _listed(model: str, provider: str, base_url: str | None, hour: float) -> Tariff | None:
    import genai_prices

    name = model.removeprefix("google/") if provider == "google" else model
    places: list[dict[str, Any]] = [{"provider_api_url": base_url}] if base_url else []
    for place in [*places, {"provider_id": provider}]:
        with suppress(LookupError):
            price = genai_prices.calc_price(genai_prices.Usage(), name, **place).model_price
            return _tariff(price.input_mtok, price.output_mtok, price.cache_read_mtok, price.cache_write_mtok)
    return None


class Prices:
    def __init__(self, judge: JudgeSettings) -> None:
        self._judge = judge
        self._fixed = None
        listing = table.listing(judge)
        self._vendor = listing.vendor or judge.provider
        if listing.in_process:
            self._fixed = _tariff(0, 0, 0, 0)
        elif price := judge.price:
            self._fixed = _tariff(price.input, price.output, price.cache_read, price.cache_write)

    def tariff(self, answering_model: str = "") -> Tariff | None:
        """By the model that answered, or else the one that was asked for. None if neither has a price."""
        if self._fixed:
            return self._fixed
        judge = self._judge
        where = self._vendor, judge.base_url, time.time() // 3600
        return _listed(answering_model or judge.model, *where) or _listed(judge.model, *where)
