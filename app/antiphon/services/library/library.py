"""The library's services, which the Models screen needs together."""

from antiphon.core.folders import Folders
from antiphon.services.library.discovery import Discovery
from antiphon.services.library.job_queue import JobQueue
from antiphon.services.library.model_list import ModelList
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences
from antiphon.services.workers import Workers


class Library:
    def __init__(
        self, folders: Folders, loaded: LoadedModels, preferences: Preferences, workers: Workers
    ) -> None:
        self.workers = workers
        self.local = ModelList(folders, loaded, preferences, workers)
        self.queue = JobQueue(self.local, workers)
        self.hub = Discovery(workers)
