"""All that the HTTP server uses of the rest of the app."""

import asyncio
from dataclasses import dataclass, field

from antiphon.core.settings import ApiSettings
from antiphon.services.api_models import ApiModels
from antiphon.services.api_requests import ApiRequests
from antiphon.services.telemetry import Telemetry


@dataclass(slots=True)
class ApiParts:
    requests: ApiRequests
    models: ApiModels
    # To be read on `gui_loop` only.
    telemetry: Telemetry
    # These two may be replaced while the server runs, and then hold for the next request.
    settings: ApiSettings
    key: str = field(default="", repr=False)
    gui_loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_event_loop)
