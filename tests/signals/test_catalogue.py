import subprocess
import sys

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
