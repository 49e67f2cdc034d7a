"""From HTML to text and image segments.

A page is parsed once (`tree`) and flattened into blocks (`layout`). An engine chooses among the blocks' text without
seeing any picture, and then the pictures that go with the choice: `fast` after `mending` the page, and Trafilatura with
the help of `alignment`, `furniture` and `illustrations`. `rendering` writes the segments. So a picture cannot change
the text, and no text can come out twice or out of order.
"""
