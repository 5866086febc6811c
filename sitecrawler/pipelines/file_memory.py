"""The memory of a plain crawl: files in the data folder."""

from datetime import UTC, datetime
from pathlib import Path

from sitecrawler.outcome import InputError
from sitecrawler.pipelines.journal import Journal
from sitecrawler.record import Record
from sitecrawler.template import ModelError, Options, SiteModel
from sitecrawler.template.model import replace_file

_MOST_EARLIER = 10  # Versions of a model.


class FileMemory:
    def __init__(self, path: Path, attic: Path, journal: Journal) -> None:
        """The model is at `path`, and its earlier versions are in the folder `attic`."""
        self._path, self._attic, self._journal = path, attic, journal
        self._loaded: bytes | None = None
        self.earlier: Path | None = None
        """Where the version that this crawl replaced is now."""

    @property
    def location(self) -> str:
        return str(self._path)

    def load(self, options: Options) -> SiteModel | None:
        try:
            if not self._path.exists():
                return None
            self._loaded = self._path.read_bytes()
            return SiteModel.from_json(self._loaded, options, name=self.location)
        except (ModelError, OSError) as error:
            raise InputError(str(error)) from None

    def save(self, model: SiteModel, reason: str) -> None:
        if self._loaded and not self.earlier:
            earlier = self._attic / f"model-until-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.json"
            replace_file(earlier, self._loaded)
            self.earlier = earlier
            for path in sorted(self._attic.glob("model-until-*.json"))[:-_MOST_EARLIER]:
                path.unlink(missing_ok=True)
        model.save(self._path)

    def last_record(self, url: str) -> Record | None:
        return self._journal.last_record(url)
