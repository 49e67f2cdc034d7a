"""A recipe's verdict on one page or one image URL, before anything is known of the rest of the run."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tsuzuri.core.documents import Signals
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.judging.criteria import ERROR_PREFIX, failed_criteria
from tsuzuri.judging.funnel import names, opt_out_criteria
from tsuzuri.judging.measured_pages import MeasuredPage
from tsuzuri.judging.passed import still_to_pass
from tsuzuri.judging.recipe import PageRules, UserLists
from tsuzuri.signals import catalogue
from tsuzuri.signals.sources import read_terms

if TYPE_CHECKING:
    from tsuzuri.signals.image_urls import UrlMeasurer


class PageVerdict(NamedTuple):
    failed: list[str]
    """Every criterion of `documents` that the page fails, or why it could not be judged."""
    failed_texts: list[str]
    """Likewise for `texts`."""
    withdrawn: str | None
    """If the page is taken down or opts out, the step that removes its copies."""
    gives_pairs: bool


class PageJudge:
    def __init__(self, recipe: PageRules, lists: UserLists, store: bool = True) -> None:
        """Without `store`, nothing is written to the run folder."""
        self._recipe, self._words = recipe, lists["words"]
        self._opt_outs = opt_out_criteria(recipe)
        every_list = {
            "takedown": Blocklist(lists["takedown"], "takedown", store),
            "block_hosts": Blocklist(lists["block_hosts"], "words.block_hosts", store),
        }
        self.lists = {name: listed for name, listed in every_list.items() if listed}
        self._takedown, self._blocked = self.lists.get("takedown", ()), self.lists.get("block_hosts", ())

    def judge(self, page: MeasuredPage) -> PageVerdict:
        url, recipe = page.head["url"], self._recipe
        opts_out = failed_criteria(self._opt_outs, page.signals)
        withdrawn = "takedown" if url in self._takedown else "opted_out_copy" if opts_out else None
        if error := page.head["error"] or page.error:
            return PageVerdict([ERROR_PREFIX + error], [], withdrawn, False)
        if not page.extracted:
            # Too little Japanese to extract. A recipe with no language criterion rejects it for having no text.
            step = "language" if "language" in names(recipe["documents"]) else "has_text"
            return PageVerdict([step], [], withdrawn, False)
        signals = page.signals | {"has_text": page.has_text, "blocked_host": url in self._blocked}
        failed, failed_texts = (
            failed_criteria(still_to_pass(criteria, page.head.get("passed")), signals)
            for criteria in (recipe["documents"], recipe["texts"])
        )
        gives_pairs = recipe["with_pairs"] and {*failed} <= {"has_text", *recipe["pairs_despite"]}
        return PageVerdict(failed, failed_texts, withdrawn, gives_pairs)

    def url_signals(self, url: str) -> Signals:
        """The counts over the run are None."""
        flags = {
            "takedown": float(url in self._takedown),
            "blocked_host": float(url in self._blocked),
        }
        return {**self._urls.measure(url), **flags, **dict.fromkeys(catalogue.URL_COUNTS)}

    @cached_property
    def _urls(self) -> "UrlMeasurer":
        from tsuzuri.signals.image_urls import UrlMeasurer

        return UrlMeasurer(*read_terms(self._words))
