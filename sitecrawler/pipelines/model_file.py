"""Where a site's model is kept, and when a new one may replace it."""

import hashlib
import re
from pathlib import Path

from sitecrawler.outcome import InputError
from sitecrawler.template import ModelError, Options, SiteModel


class ModelFile:
    def __init__(self, folder: Path, name: str, source: str, options: Options) -> None:
        """Each start and each way of learning has its own file. The name is for people, the hash for that."""
        threshold = options.rnn_threshold if options.learner == "rnn" else None
        learning = (source, options.learner, options.sample_size, threshold, sorted(options.delimiters))
        digest = hashlib.sha256(ascii(learning).encode()).hexdigest()[:10]
        readable = re.sub(r"[^\w.]+", "-", name).strip("-.")[:40]
        self.path = folder / f"{readable}-{digest}.json"
        self._options = options
        self._pages_behind = 0

    def load(self) -> SiteModel:
        try:
            model = (
                SiteModel.load(self.path, self._options) if self.path.exists() else SiteModel(self._options)
            )
        except (ModelError, OSError) as error:
            raise InputError(str(error)) from None
        self._pages_behind = _pages_behind(model)
        return model

    def would_lose(self, model: SiteModel) -> bool:
        """Whether the saved model was learned from more pages than this one."""
        return _pages_behind(model) < self._pages_behind

    def save(self, model: SiteModel) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        model.save(self.path)
        self._pages_behind = _pages_behind(model)


def _pages_behind(model: SiteModel) -> int:
    """Hubs do not count: any number of them makes up for no detail page."""
    return sum(page_type.sample_size for page_type in model.types if page_type.kind != "hub")
