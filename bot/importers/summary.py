"""What an import did, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.engine.learn.batch import Outcome
from bot.plurals import counted

if TYPE_CHECKING:  # the process that reads has no use for the engine that this would load
    from bot.importers.examples import Example

_LISTED = 5
_ALREADY_KNOWN = (Outcome.KNOWN, Outcome.MATCHED, Outcome.COVERED)


@dataclass
class Summary:
    """The counts and sentences that readers and the learner add up during one import."""

    dry_run: bool = False
    learned: int = 0
    files: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """Messages left out, by reason."""
    examples: "list[Example]" = field(default_factory=list)
    """Some of the files' messages as they are stored. Show them only through `example_lines`."""
    passed_over: list[str] = field(default_factory=list)
    """A sentence for each file in a folder or archive whose format Renga doesn't read."""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A sentence for each file that couldn't be read to its end. With any, the import has failed."""

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    @property
    def has_results(self) -> bool:
        """False if every file was refused, so that there are only failures to show."""
        return bool(self.learned or self.skipped or not self.problems)

    def results(self, examples: Sequence[str] = ()) -> list[str]:
        """What was learned, what was skipped and why, and the given lines of examples."""
        amount = f"{counted(self.learned, 'message')} from {counted(self.files, 'file')}"
        lines = [f"Would learn {amount}. Nothing was stored." if self.dry_run else f"Learned {amount}."]
        lines += [f"Skipped {count:,}: {reason}." for reason, count in self.skipped.most_common() if count]
        return lines + (["For example:", *(f"  {line}" for line in examples)] if examples else [])

    def remarks(self) -> list[str]:
        return _few([f"Passed over: {sentence}" for sentence in self.passed_over]) + self.notes

    def failures(self) -> list[str]:
        """Why the import failed, if it did. One that learned nothing and found nothing already known has failed."""
        if self.problems or self.learned or any(self.skipped[outcome] for outcome in _ALREADY_KNOWN):
            return _few(self.problems)
        if not (reasons := (+self.skipped).most_common()):
            return ["There was nothing to learn, because no messages were found. Check that it is the right file."]
        reason = "; ".join(reason for reason, _ in reasons)
        return [f"There was nothing to learn, because everything was skipped ({reason})."]

    def lines(self, examples: Sequence[str] = ()) -> list[str]:
        """Everything. File names, style names and examples in it are the user's text, not yet escaped."""
        return (self.results(examples) + self.remarks() if self.has_results else []) + self.failures()


def _few(sentences: list[str]) -> list[str]:
    more = len(sentences) - _LISTED
    return sentences[:_LISTED] + ([f"And {counted(more, 'more file')}."] if more > 0 else [])
