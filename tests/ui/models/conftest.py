from tests.ui.chat.conftest import loads

__all__ = ["loads"]
