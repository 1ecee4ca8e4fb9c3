from tests.faults.conftest import services

__all__ = ["services"]
