"""What a box calls itself, by its tag, class, id and role."""

import re
from collections.abc import Mapping
from enum import IntFlag, auto
from functools import lru_cache
from typing import TypeVar

from lxml.html import HtmlElement

from tsuzuri.extraction.layout import HEADING_TAGS
from tsuzuri.extraction.visibility import LONGEST_NAME, hides

Flag = TypeVar("Flag", bound=IntFlag)


class Name(IntFlag):
    NAVIGATION = auto()
    MENU = auto()
    CRUMBS = auto()
    HEADER = auto()
    FOOTER = auto()
    SIDE = auto()
    RELATED = auto()
    SHARE = auto()
    COMMENTS = auto()
    BYLINE = auto()
    AUTHOR = auto()
    CONTENTS = auto()
    CONTACT = auto()
    FORM = auto()
    BUTTON = auto()
    ADVERT = auto()
    NEWS = auto()
    DIALOG = auto()
    NOTICE = auto()
    LOGO = auto()
    ICON = auto()
    HIDDEN = auto()
    MOBILE = auto()
    CARD = auto()
    THUMBNAIL = auto()
    SLIDER = auto()
    HERO = auto()
    PICTURE = auto()
    FOLDED = auto()
    TITLE = auto()
    TEXT = auto()
    SECTION = auto()
    LIST = auto()
    TABLE = auto()
    QUOTED = auto()
    MAIN = auto()
    ARTICLE = auto()
    BODY = auto()
    APART = auto()
    """Beside its other names, for a box that is hardly ever a wrapper of the article, however much prose it holds."""
    BOILERPLATE = auto()
    """Beside its other names, for a name that has no everyday meaning, as `menu` and `share` have."""
    POST = auto()
    """One of a thread, or a reader's comment."""
    FORUM = auto()
    SIGNATURE = auto()


JUDGED_NAMES = [str(name.name).lower() for name in Name if name <= Name.BOILERPLATE]
"""Those that the networks see."""
FURNITURE = int(
    Name.NAVIGATION | Name.MENU | Name.CRUMBS | Name.FOOTER | Name.SIDE | Name.RELATED | Name.SHARE | Name.COMMENTS
) | int(Name.AUTHOR | Name.CONTENTS | Name.FORM | Name.ADVERT | Name.DIALOG | Name.BYLINE | Name.BOILERPLATE)


def by_word(words: Mapping[Flag, str]) -> dict[str, int]:
    return {word: int(name) for name, listed in words.items() for word in listed.split()}


_TAGS = by_word(
    {
        Name.NAVIGATION: "nav menu",
        Name.HEADER: "header",
        Name.FOOTER: "footer",
        Name.SIDE: "aside",
        Name.FORM: "form fieldset label",
        Name.BUTTON: "button",
        Name.DIALOG: "dialog",
        Name.BYLINE: "time",
        Name.CONTACT: "address",
        Name.PICTURE: "figure",
        Name.FOLDED: "details",
        Name.SECTION: "section",
        Name.LIST: "ul ol dl",
        Name.TABLE: "table",
        Name.QUOTED: "blockquote pre",
        Name.MAIN: "main",
        Name.ARTICLE: "article",
    }
)
_ROLES = by_word(
    {
        Name.NAVIGATION: "navigation menu menubar toolbar",
        Name.HEADER: "banner",
        Name.FOOTER: "contentinfo",
        Name.SIDE: "complementary",
        Name.FORM: "search form",
        Name.BUTTON: "button",
        Name.DIALOG: "dialog alertdialog tooltip",
        Name.FOLDED: "tabpanel region",
        Name.MAIN: "main",
        Name.ARTICLE: "article",
    }
)
# Trafilatura's engine knows only these words, so that its results stay those of the recipes that use it.
COMMON_WORDS = by_word(
    {
        Name.NAVIGATION: """nav navi navbar navigation gnav gnavi lnavi drawer pager pagination paging pagetop skip
            toolbar""",
        Name.MENU: "menu",
        Name.CRUMBS: "bread breadcrumb breadcrumbs crumb crumbs pankuzu topicpath",
        Name.FOOTER: "footer foot copyright",
        Name.SIDE: "side sidebar aside widget",
        Name.RELATED: "related recommend recommended popular ranking trending",
        Name.SHARE: "share sharing sns social follow",
        Name.COMMENTS: "comment comments disqus respond feedback enquete",
        Name.BYLINE: "meta byline tags",
        Name.AUTHOR: "author",
        Name.CONTENTS: "toc",
        Name.CONTACT: "inquiry toiawase",
        Name.FORM: "search login signup subscribe subscription newsletter",
        Name.BUTTON: "btn",
        Name.ADVERT: "ad ads adsense advert advertisement banner bnr promo sponsor sponsored",
        Name.DIALOG: "modal popup consent gdpr cookie",
    }
)
_WORDS = COMMON_WORDS | by_word(
    {
        Name.NAVIGATION: """navbox globalnav globalnavi subnav gmenu hamburger pagenavi totop prev previous next
            prevnext sitemap""",
        Name.MENU: "menus submenu links",
        Name.CRUMBS: "breadlist pan path",
        Name.HEADER: "header masthead topbar",
        Name.FOOTER: "colophon printfooter",
        Name.SIDE: "sidemenu sidenav secondary widgets archives calendar",
        Name.RELATED: """relation relate kanren recommends recommendation yarpp relatedposts recent latest pickup
            blogcard linkcard outbrain taboola similar""",
        Name.SHARE: "shares sharedaddy bookmark addtoany like likes feed rss",
        Name.COMMENTS: "commentlist reply trackback trackbacks",
        Name.BYLINE: """metadata date dates time posted published updated postdate postinfo tag category categories
            cat catlinks keywords timestamp source""",
        Name.AUTHOR: "authors writer profile bio vcard avatar",
        Name.CONTENTS: "mokuji outline",
        Name.CONTACT: "contact cta otoiawase reserve reservation yoyaku tel cv conversion",
        Name.FORM: "form register wpcf cart",
        Name.BUTTON: "button buttons more readmore morelink",
        Name.ADVERT: """adsbygoogle banners bn promotion pr affiliate kaerebalink booklink yyi rinker amazlet pochipp
            appreach""",
        Name.NEWS: "news topics whatsnew oshirase information blog posts",
        Name.DIALOG: "overlay dialog onetrust cookies fixed floating loading loader remodal popmake",
        Name.NOTICE: "noprint ambox mbox alert disclaimer nocontent notice",
        Name.LOGO: "logo brand branding sitename",
        Name.ICON: "icon icons ico arrow badge balloon speech",
        Name.MOBILE: "sp mobile smartphone smp xs clone cloned duplicate",
        Name.CARD: "card cards item excerpt summary teaser",
        Name.THUMBNAIL: "thumb thumbs thumbnail thumbnails",
        Name.SLIDER: "slider slide slides slideshow swiper slick carousel bxslider flexslider",
        Name.HERO: "hero mv kv fv visual mainvisual keyvisual mainimg eyecatch eye featured cover jumbotron",
        Name.PICTURE: "photo photos image images img pic picture figure gallery caption aligncenter alignnone",
        Name.FOLDED: """faq faqs qa answer ans accordion acc acd collapse collapsible toggle tab tabs panel pane
            spoiler fold expand expandable""",
        Name.TITLE: "title ttl tit headline heading subject",
        Name.TEXT: "text txt lead desc description intro prose paragraph",
        Name.SECTION: "section sec",
        Name.MAIN: "main content contents primary maincontent",
        Name.ARTICLE: "article entry post hentry story single",
        Name.POST: "res response message",
        Name.FORUM: "topic thread forum forums bbs bbp question answers replies",
        Name.SIGNATURE: "signature sig",
    }
)
_TAGS |= {tag: _TAGS[tag] | Name.APART.value for tag in ("aside", "dialog", "footer", "nav")}
_WORDS |= {
    word: _WORDS[word] | Name.APART.value
    for word in ("comments", "commentlist", "consent", "disqus", "footer", "gdpr", "onetrust", "related", "respond")
}
_WORDS |= {word: _WORDS[word] | Name.POST.value for word in ("comment", "reply", "answer")}
_WORDS["answer"] |= Name.FORUM.value
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These classes tell a post's topic, a neighbour or a style, not what the box is. Page builders call every box a widget.
_SAYS_NOTHING = re.compile(
    r"(?:category|has|no|tag|with|text|is-style|bg|hover)[-_:]|(?:elementor|siteorigin|so)-widget"
)
# The next two read a name's words in lower case, joined by hyphens.
_BODY_NAME = re.compile(
    "(?:article|entry|post|story|blog|news|markdown)-?(?:body|content|text|more)|honbun|parser-output"
)
PLAIN_FURNITURE = "navbox"
"""One of the names below."""
_BOILERPLATE_NAME = re.compile(
    r"""-(?:
        toc | ctas? | disclaimer | mokuji | table-?of-?contents? | bread-?crumbs? | pankuzu | topic-?path
        | pager | pagination
        | pagenavi | (?:blog|link|embed|ogp)-?card | wp-embedded-content
        | yarpp | kanren | sharedaddy | addtoany | outbrain | taboola
        | related-?(?:post|entr|article|link|list|item)[a-z]* | (?:sns|social)-?(?:share|follow|b[ut]+o?n|link)[a-z]*
        | share-?(?:b[ut]+o?n|box|list|link)[a-z]* | clap(?=-$|-b[ut]+o?n) | adsbygoogle
        | (?:author|writer|creator)-?(?:box|info|bio|profile|card)
        | comments?-?(?:area|list|form|respond) | disqus | cookie-?(?:banner|notice|bar|consent|law) | onetrust
        | kaerebalink | booklink | rinker | amazlet | pochipp | amazon-item | veu-(?:contact|social|follow) | gm-style
        | [a-z]mbox | asbox | navbox | reflist | catlinks | printfooter | jumpmenu
        | site-?(?:sub|title|name|description|branding) | byline | read(?:ing)?-?time | add-?to-?(?:cart|wishlist)
        | (?:cart|favou?rite|like|print)-?b[ut]+o?n | (?:like|view|comment|share)s?-?count(?:er)?
    )-""",
    re.VERBOSE,
)
DIALOG_ATTRIBUTES = frozenset({"popover", "aria-modal", "uk-modal", "data-remodal-id"})
"""By these HTML or a library of scripts keeps a box shut until it is called."""
_TELLING_ATTRIBUTES = frozenset({"id", "itemprop", "role", "style", "hidden"}) | DIALOG_ATTRIBUTES
_DIGITS = re.compile("[0-9]+")
_FORUM = int(Name.FORUM)
_ICON, _HIDDEN, _FOLDED, _BODY, _BOILERPLATE, _DIALOG = map(
    int, (Name.ICON, Name.HIDDEN, Name.FOLDED, Name.BODY, Name.BOILERPLATE, Name.DIALOG)
)


def names_of(element: HtmlElement, tag: str) -> int:
    """A plain number, as flags are slow to combine."""
    names = 0
    for attribute, value in element.items():
        if attribute == "class":
            names |= _class_names(value[:LONGEST_NAME])
        elif attribute not in _TELLING_ATTRIBUTES:
            continue
        elif attribute == "role":
            names |= _ROLES.get(value, 0)
        elif attribute in DIALOG_ATTRIBUTES:
            names |= _DIALOG
        elif attribute == "id" or attribute == "itemprop":
            if tag not in HEADING_TAGS:  # A heading's id is made of its words.
                names |= _one_name(value[:LONGEST_NAME])
        elif hides(attribute, value):
            names |= _FOLDED if value == "until-found" else _HIDDEN
    # Some boards set their answers aside from the question.
    return names if tag == "aside" and names & _FORUM and not names & FURNITURE else names | _TAGS.get(tag, 0)


def first_class(element: HtmlElement) -> str:
    """Without digits. It is equal for the boxes that one template makes."""
    return _DIGITS.sub("", element.get("class", "")[:LONGEST_NAME].lstrip().partition(" ")[0])


@lru_cache(16384)
def _class_names(classes: str) -> int:
    names = _HIDDEN * hides("class", classes)
    for name in classes.split():
        names |= _one_name(name)
    return names


@lru_cache(16384)
def _one_name(name: str) -> int:
    return _read_name(_DIGITS.sub("", name))


@lru_cache(16384)
def _read_name(name: str) -> int:
    if _SAYS_NOTHING.match(name):
        return 0
    words = "-".join(WORD.findall(name)).lower()
    names = _BODY * bool(_BODY_NAME.search(words)) | _BOILERPLATE * bool(_BOILERPLATE_NAME.search(f"-{words}-"))
    for word in words.split("-"):
        names |= _WORDS.get(word) or _ICON * word.endswith("icon")
    return names
