"""The user's choices about learning and extraction."""

from dataclasses import dataclass
from importlib.util import find_spec

from sitecrawler.article import TEXT_METHODS

LEARNERS = ("counts", "rnn")


@dataclass(frozen=True, slots=True)
class Options:
    learner: str = "counts"
    sample_size: int = 100
    """The pages that each page type is learned from."""
    rnn_threshold: float = 0.95
    """The predicted probability that makes a text a delimiter."""
    text_method: str = "auto"
    delimiters: tuple[str, ...] = ()
    """Labels that announce a value whatever the learner finds."""

    def __post_init__(self) -> None:
        if self.learner not in LEARNERS:
            raise ValueError(f"the learner must be one of {', '.join(LEARNERS)}, not {self.learner!r}")
        if self.learner == "rnn" and not (find_spec("jax") and find_spec("optax")):
            raise ValueError("the rnn learner needs JAX: pip install 'sitecrawler[rnn]'")
        if self.sample_size < 1:
            raise ValueError(f"the sample size must be at least 1, not {self.sample_size}")
        if not 0 < self.rnn_threshold < 1:
            raise ValueError(f"the rnn threshold must lie between 0 and 1, not {self.rnn_threshold}")
        if self.text_method not in TEXT_METHODS:
            raise ValueError(
                f"the text method must be one of {', '.join(TEXT_METHODS)}, not {self.text_method!r}"
            )

    @property
    def way_of_learning(self) -> tuple[object, ...]:
        """Equal for options that may share a model. Stored models are found by its hash."""
        threshold = self.rnn_threshold if self.learner == "rnn" else None
        return self.learner, self.sample_size, threshold, sorted(self.delimiters)
