"""From HTML to text and image segments.

`documents` is the entry. A page is parsed once (`tree`) and flattened into blocks (`layout`). An engine chooses among
the blocks' text without seeing any picture, and then the pictures that go with the choice: `fast` after `preprocessing`
the tree, or `with_trafilatura`. `rendering` writes the segments. So a picture cannot change the text, and no text can
come out twice or out of order.
"""
