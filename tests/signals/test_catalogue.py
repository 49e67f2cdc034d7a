import subprocess
import sys

from tests.signals.manual import example_file
from tsuzuri.signals import catalogue

HEAVY = {"numpy", "pyarrow", "pydantic", "fugashi", "kenlm", "emoji", "hojichar", "PIL", "lxml", "fasttext", "rensa"}


def test_listing_the_signals_imports_nothing_heavy():
    code = "import sys, tsuzuri.signals.catalogue; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "tsuzuri.signals.characters" in modules
    assert not HEAVY & set(modules)


def test_a_family_on_demand_is_measured_only_for_its_signals():
    ngrams = catalogue.FAMILY_OF["top_2gram"]
    assert ngrams in catalogue.document_families(["top_3gram"])
    assert catalogue.FAMILY_OF["characters"] in catalogue.document_families(catalogue.CHEAP)
    assert ngrams not in catalogue.document_families(catalogue.CHEAP)


def test_the_manuals_family_needs_only_its_file(tmp_path):
    (tmp_path / "quotations.py").write_text(example_file("quotations.py"), encoding="utf-8")
    code = f"""
import tsuzuri.signals
tsuzuri.signals.__path__.append({str(tmp_path)!r})
from tests.signals.manual import example_file
from tsuzuri.signals import catalogue, family, measuring
document = measuring.text_document(["引用です", "本文だ"])
document["segments"][0]["role"] = "quotation"
assert "quoted_share" in catalogue.CHEAP and "quoted_share" in catalogue.DESCRIPTIONS
print(measuring.Measurer(family.Setup(), ["quoted_share"]).measure(document).signals)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert result.stdout == "{'quoted_share': 0.5}\n"


def test_a_family_comes_after_those_that_it_needs():
    for family in catalogue.FAMILIES:
        order = catalogue.document_families(family.signals)
        needed = {catalogue.FAMILY_OF[name] for name in family.needs if name in catalogue.TEXT}
        assert family.on != "document" or needed <= set(order[: order.index(family)])
