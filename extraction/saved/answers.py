"""Where a language model's answers are kept when there is no database: a file for each."""

import os
from collections.abc import Iterator, MutableMapping
from pathlib import Path


class AnswerFolder(MutableMapping[str, str]):
    """By their request's digest. A folder that cannot be written costs a note."""

    def __init__(self) -> None:
        data = os.environ.get("WEBEXTRACT_DATA_DIR") or "~/.webextract"
        self._folder = Path(os.path.expanduser(data), "teacher-answers")  # noqa: PTH111 (it never raises)
        self.notes: tuple[str, ...] = ()

    def __getitem__(self, digest: str) -> str:
        try:
            return (self._folder / digest).read_text("utf-8", "replace")
        except OSError:
            raise KeyError(digest) from None

    def __setitem__(self, digest: str, answer: str) -> None:
        # Renamed into place, so that a run beside this one never reads half of it.
        draft = self._folder / f"{digest}.{os.getpid()}"
        try:
            self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            draft.write_text(answer, "utf-8")
            draft.replace(self._folder / digest)
        except OSError as error:
            self.notes = (
                f"The language model's answers could not be stored in {self._folder} ({error.strerror}), "
                "so a rerun may differ.",
            )

    def __delitem__(self, digest: str) -> None:
        (self._folder / digest).unlink()

    def __iter__(self) -> Iterator[str]:
        return (path.name for path in self._folder.glob("*") if not path.suffix)

    def __len__(self) -> int:
        return sum(1 for _ in self)
