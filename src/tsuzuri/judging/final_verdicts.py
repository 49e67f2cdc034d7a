"""The last verdict on a page, once the whole run is known.

The `text` export and the interleaved exports each judge it for themselves, and may take different copies of it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tsuzuri.core.documents import Segment, Signals, image_urls
from tsuzuri.judging.cleaning import removable_lines
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.judging.image_judging import ImageJudge, ImageVerdict
from tsuzuri.judging.page_verdicts import PageJudge, PageVerdict
from tsuzuri.judging.picture_loss import layout, picture_signals
from tsuzuri.judging.recipe import Population, RunRecipe, populations
from tsuzuri.judging.run_knowledge import Duplicate, Inputs, Knowledge, knowledge
from tsuzuri.judging.shortening import length_criteria, too_little_left
from tsuzuri.judging.stored_pages import StoredPage, read_pages
from tsuzuri.text import editing


@dataclass
class Route:
    """A page on its way to one kind of export."""

    failed_corpus: list[str]
    """Of `funnel.corpus_steps`."""
    failed_later: list[str] = field(default_factory=list)
    """Of that export's own steps, which it meets only if it fails none of those."""
    duplicate: Duplicate | None = None

    @property
    def arrives(self) -> bool:
        return not self.failed_corpus and not self.failed_later


@dataclass
class FinalVerdict:
    page: StoredPage
    first: PageVerdict
    withdrawn: str | None
    """The step by which a takedown or an opt-out, of this page or of one that it copies, keeps it from being shown."""
    routes: dict[Population, Route] = field(default_factory=dict)
    """Empty if the page fails `documents`. The document funnel counts the first."""
    removed_lines: list[int] = field(default_factory=list)
    images: list[ImageVerdict] = field(default_factory=list)
    picture_signals: Signals = field(default_factory=dict)
    shortened: list[Segment] | None = None

    @property
    def segments(self) -> list[Segment]:
        """Without `removed_lines`."""
        return self.page.segments if self.shortened is None else self.shortened

    def goes_to(self, population: Population) -> bool:
        return population in self.routes and self.routes[population].arrives

    @property
    def rejected_by(self) -> list[str]:
        steps = [*self.first.failed]
        for route in self.routes.values():
            steps += route.failed_corpus
        for route in reversed(self.routes.values()):
            steps += route.failed_later
        # A page that opts out itself has failed the criterion on that.
        if self.withdrawn and (self.withdrawn == "takedown" or not self.first.withdrawn):
            steps.append(self.withdrawn)
        return list(dict.fromkeys(steps))

    @property
    def duplicate(self) -> Duplicate | None:
        return next((route.duplicate for route in self.routes.values() if route.duplicate), None)


class FinalJudge:
    def __init__(self, recipe: RunRecipe, pages: PageJudge) -> None:
        self._recipe, self._pages = recipe, pages
        self.images = ImageJudge(recipe, pages.url_signals)
        self._populations = populations(recipe)
        self._text_lengths = length_criteria(recipe["texts"])

    def each(self, inputs: Inputs, shard: str) -> Iterator[FinalVerdict]:
        return map(self.judge, read_pages(inputs), knowledge(inputs, shard))

    def judge(self, page: StoredPage, known: Knowledge) -> FinalVerdict:
        findings, duplicates, facts = known
        recipe, first = self._recipe, self._pages.judge(page)
        verdict = FinalVerdict(page, first, findings["covered_by"] or first.withdrawn)
        if verdict.withdrawn and not first.failed:
            verdict.routes = {population: Route([verdict.withdrawn]) for population in self._populations}
        if verdict.withdrawn or (first.failed and not (first.gives_pairs and facts)):
            return verdict
        if first.failed:
            verdict.images = self.images.verdicts(filter(facts.__contains__, image_urls(page.segments)), facts)
            return verdict
        removed = removable_lines(page.segments, findings["recurring_lines"]) if findings["recurring_lines"] else []
        if removed:
            verdict.shortened, verdict.removed_lines = editing.without_lines(page.segments, set(removed)), removed
        emptied = ["recurring_lines"] if removed and self._too_little_left(verdict, recipe["documents"]) else []
        for population in self._populations:
            duplicate = duplicates.get(population)
            verdict.routes[population] = Route([duplicate["step"]] if duplicate else emptied, [], duplicate)
        if (route := verdict.routes.get("text")) and not route.failed_corpus:
            route.failed_later = first.failed_texts or self._failed_without_lines(verdict)
        if recipe["with_images"] and not (route := verdict.routes["interleaved"]).failed_corpus:
            verdict.images = self.images.verdicts(image_urls(page.segments), facts)
            verdict.picture_signals = picture_signals(layout(page.segments), verdict.images)
            route.failed_later = failed_for_pictures(recipe, verdict.picture_signals)
        return verdict

    def _failed_without_lines(self, verdict: FinalVerdict) -> list[str]:
        shortened = verdict.removed_lines and self._text_lengths
        return ["recurring_lines"] if shortened and self._too_little_left(verdict, self._text_lengths) else []

    @staticmethod
    def _too_little_left(verdict: FinalVerdict, criteria: list[Criterion]) -> bool:
        return too_little_left(verdict.segments, criteria, verdict.page.signals)


def failed_for_pictures(recipe: RunRecipe, signals: Signals) -> list[str]:
    """`signals` are those of a document's pictures together."""
    return failed_criteria(recipe["interleaved"], signals) if signals["pictures"] else ["has_image"]
