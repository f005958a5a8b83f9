"""Saving each model of the user's own data as soon as it rests, so that no stop can lose it."""

import logging
import threading
from pathlib import Path
from weakref import WeakKeyDictionary

from glassnet.errors import GlassnetError
from glassnet.files import unused_path
from glassnet.lab.run import Run
from glassnet.lab.transfer import safe_name

_naming = threading.Lock()  # so that two tabs cannot pick the same free name


class Keeper:
    """Each run gets a new file, which is written again if the run is resumed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: WeakKeyDictionary[Run, Path] = WeakKeyDictionary()

    def path_of(self, run: Run) -> Path | None:
        return self._paths.get(run)

    def keep(self, run: Run) -> None:
        wanted = self._folder / safe_name(f"{run.subject.name}.safetensors")
        try:
            with _naming:
                self._folder.mkdir(exist_ok=True)
                path = self._paths.get(run) or unused_path(wanted)
                run.newest_model().save(path)
        except (OSError, GlassnetError) as error:
            run.problem = f"The model could not be saved in {self._folder}. Download it to keep it."
            logging.getLogger(__name__).warning("%s (%s)", run.problem, error)
            return
        self._paths[run] = path
        logging.getLogger(__name__).info("Saved %s", path)
