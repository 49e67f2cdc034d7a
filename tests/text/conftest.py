from tests.signals.conftest import real_texts as real_texts
