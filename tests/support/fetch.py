"""Fetches Kafka and builds the Collector ahead of the tests, whose time limits would not allow for it."""

import pytest

from tests.support.collector import collector_binary
from tests.support.kafka import fetch_jars

if __name__ == "__main__":
    for name, fetch in (("Kafka", fetch_jars), ("the Collector", collector_binary)):
        print(f"Getting {name}; the first time takes a few minutes", flush=True)
        try:
            fetch()
        except pytest.skip.Exception as missing:
            print(f"Its tests will be skipped: {missing}")
