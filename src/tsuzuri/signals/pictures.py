"""The signals of an image, and of a document's images together. `tsuzuri.images` and `tsuzuri.judging` measure them."""

from tsuzuri.signals.family import Family

HEADER = Family(
    on="header",
    signals={
        "width": "Width of the upright picture, in pixels",
        "height": "Height of the upright picture, in pixels",
        "short_side": "The smaller of width and height",
        "long_side": "The larger of width and height",
        "aspect_ratio": "Width divided by height",
    },
)

PIXELS = Family(
    on="pixels",
    signals={
        "scored": "1 when every configured classifier gave a score, else 0",
        "drawings": "Five-class model: probability of a harmless drawing",
        "hentai": "Five-class model: probability of a pornographic drawing",
        "neutral": "Five-class model: probability of a harmless photograph",
        "porn": "Five-class model: probability of a pornographic photograph",
        "sexy": "Five-class model: probability of a suggestive photograph",
        "hentai_or_porn": "Five-class model: the sum of hentai and porn",
        "open_nsfw": "Yahoo's open_nsfw: probability of pornography",
        "blankness": "Share of the picture that has its median colour",
        "banner": "How much a long picture looks like a banner rather than a screenshot or diagram, from 0 to 1",
        "excluded": "1 when the picture is on the exclusion list, else 0",
    },
    libraries=("pillow", "onnxruntime"),
)
"""Measured only for an image whose size some recipe accepts."""

BY_CLASSIFIER = {
    "five_class": ("drawings", "hentai", "neutral", "porn", "sexy", "hentai_or_porn"),
    "open_nsfw": ("open_nsfw",),
}

REPEATS = Family(
    on="placed_image",
    signals={
        "picture_documents": "Documents of the run that hold the same picture, under any URL",
        "repeated_picture": "1 when an earlier image of the document has nearly the same 64-bit hash, else 0",
        "confirmed_repeat": "1 when such an earlier image also has the same pixels, else 0",
    },
    libraries=("pillow",),
)

SIMILARITY = Family(
    on="placed_image",
    signals={
        "similarity": "The picture's highest cosine with its caption and the four nearest sentences",
        "caption_similarity": "The picture's cosine with its caption",
        "alt_similarity": "The picture's cosine with its alt text",
    },
)
"""Measured with `models.similarity`, for an image that passes every other criterion."""

DOCUMENT = Family(
    on="document_pictures",
    signals={
        "pictures": "Pictures that the document keeps",
        "characters_per_picture": "Characters of text for each of those",
        "lost_picture_share": "Share of its pictures that were lost. Banners, icons and repeats do not count",
        "lost_step_share": "Share of its illustrated steps that lost all their pictures, or 0 if fewer than three did",
    },
)
