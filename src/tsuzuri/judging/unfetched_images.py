"""The verdicts on images of which only the URLs are known."""

from collections.abc import Iterable
from typing import cast

from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.image_judging import Facts, ImageFacts, ImageJudge, ImageVerdict


class UnfetchedImageJudge(ImageJudge):
    """Takes every image whose URL passes for a good one."""

    def verdicts(self, urls: Iterable[str], facts: Facts) -> list[ImageVerdict]:
        verdicts = []
        for url in dict.fromkeys(urls):
            signals = self._url_signals(url)
            failed = failed_criteria(self._recipe["image_urls"], signals)
            failed_signals = [self._signal_of[name] for name in failed]
            verdicts.append(ImageVerdict(url, cast(ImageFacts, {}), signals, failed, failed_signals=failed_signals))
        return verdicts
