"""The memory of a plain crawl: files in the data folder."""

import hashlib
import re
from pathlib import Path

from sitecrawler.outcome import InputError
from sitecrawler.record import Record
from sitecrawler.template import ModelError, Options, SiteModel


class FileMemory:
    def __init__(self, folder: Path, name: str, source: str, options: Options) -> None:
        """Each start and each way of learning has its own file. The name is for people, the hash for that."""
        threshold = options.rnn_threshold if options.learner == "rnn" else None
        learning = (source, options.learner, options.sample_size, threshold, sorted(options.delimiters))
        digest = hashlib.sha256(ascii(learning).encode()).hexdigest()[:10]
        readable = re.sub(r"[^\w.]+", "-", name).strip("-.")[:40]
        self.path = folder / "models" / f"{readable}-{digest}.json"

    @property
    def location(self) -> str:
        return str(self.path)

    def load(self, options: Options) -> SiteModel | None:
        try:
            return SiteModel.load(self.path, options) if self.path.exists() else None
        except (ModelError, OSError) as error:
            raise InputError(str(error)) from None

    def save(self, model: SiteModel, reason: str) -> None:
        model.save(self.path)

    def last_record(self, url: str) -> Record | None:
        return None
