"""The last verdict on a page: its first one, with what the whole run shows of it and with its pictures.

Pictures change nothing of the text's verdict. The interleaved exports may take another copy than `text` does, though.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tsuzuri.core.documents import Signals, image_urls
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.image_judging import ImageJudge, ImageVerdict
from tsuzuri.judging.measured_pages import Inputs, MeasuredPage, read_pages
from tsuzuri.judging.page_verdicts import PageJudge, PageVerdict
from tsuzuri.judging.picture_loss import layout, picture_signals
from tsuzuri.judging.recipe import Population, RunRecipe, populations
from tsuzuri.judging.run_findings import NO_COPIES, RunFindings, run_findings
from tsuzuri.storage.schemas.verdicts import Copies


@dataclass
class Route:
    """A page on its way to one kind of export."""

    failed_corpus: list[str]
    """Of `funnel.corpus_steps`."""
    copies: Copies
    failed_later: list[str] = field(default_factory=list)
    """Of that export's own steps, which it meets only if it fails none of those."""

    @property
    def arrives(self) -> bool:
        return not self.failed_corpus and not self.failed_later


@dataclass
class FinalVerdict:
    page: MeasuredPage
    first: PageVerdict
    withdrawn: str | None
    """The step by which a takedown or an opt-out, of this page or of one that it copies, keeps it from being shown."""
    group_split_key: int | None = None
    routes: dict[Population, Route] = field(default_factory=dict)
    """Empty if the page fails `documents`. The document funnel counts the first."""
    images: list[ImageVerdict] = field(default_factory=list)
    picture_signals: Signals = field(default_factory=dict)

    @property
    def split_key(self) -> int:
        return self.page.split_key if self.group_split_key is None else self.group_split_key

    def goes_to(self, population: Population) -> bool:
        return population in self.routes and self.routes[population].arrives

    def copies(self, *populations: Population) -> int | None:
        """How many documents it stands for in the first of these that takes it."""
        return next((self.routes[each].copies["copies"] or 1 for each in populations if self.goes_to(each)), None)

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
    def duplicate(self) -> Copies:
        return next((route.copies for route in self.routes.values() if route.copies["step"]), NO_COPIES)


class FinalJudge:
    def __init__(self, recipe: RunRecipe, pages: PageJudge, images: ImageJudge | None = None) -> None:
        self._recipe, self._pages = recipe, pages
        self.images = images or ImageJudge(recipe, pages.url_signals)
        self._populations = populations(recipe)

    def each(self, inputs: Inputs, shard: str) -> Iterator[FinalVerdict]:
        return map(self.judge, read_pages(inputs), run_findings(inputs, shard))

    def judge(self, page: MeasuredPage, found: RunFindings) -> FinalVerdict:
        page.head["doc_id"] = found.indexed["unique_id"] or page.head["doc_id"]
        first = self._pages.judge(page)
        verdict = FinalVerdict(
            page, first, found.indexed["withdrawn_by"] or first.withdrawn, found.indexed["split_key"]
        )
        if not first.failed:
            verdict.routes = {population: self._route(verdict, found, population) for population in self._populations}
        try:
            with blamed_on(page.head["url"]):
                self._attach_pictures(verdict, found)
        except ItemError as error:
            return self.failed(verdict, error)
        return verdict

    def failed(self, verdict: FinalVerdict, error: ItemError) -> FinalVerdict:
        verdict.page.error = error.reason
        return FinalVerdict(verdict.page, self._pages.judge(verdict.page), verdict.withdrawn)

    def _route(self, verdict: FinalVerdict, found: RunFindings, population: Population) -> Route:
        copies = found.chosen if population == "interleaved" and self._recipe["with_choice"] else found.indexed
        if verdict.withdrawn:
            return Route([verdict.withdrawn], NO_COPIES)
        if failed := found.indexed["corpora"] or ([copies["step"]] if copies["step"] else []):
            return Route(failed, copies)
        return Route([], copies, verdict.first.failed_texts if population == "text" else [])

    def _attach_pictures(self, verdict: FinalVerdict, found: RunFindings) -> None:
        page, route = verdict.page, verdict.routes.get("interleaved")
        if not self._recipe["with_images"] or verdict.withdrawn:
            return
        if route and not route.failed_corpus:
            verdict.images = self.images.verdicts(image_urls(page.segments), found.images)
            verdict.picture_signals = picture_signals(layout(page.segments), verdict.images)
            if self._recipe["with_interleaved"]:
                route.failed_later = failed_for_pictures(self._recipe, verdict.picture_signals)
        elif verdict.first.failed and verdict.first.gives_pairs and found.images:
            verdict.images = self.images.verdicts(filter(found.images.__contains__, page.image_urls()), found.images)


def failed_for_pictures(recipe: RunRecipe, signals: Signals) -> list[str]:
    """`signals` are those of a document's pictures together."""
    return failed_criteria(recipe["interleaved"], signals) if signals["pictures"] else ["has_image"]
