"""What programmers call things: conventions for the names, ids, classes and addresses of a page."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

# Each is searched for in an identifier that has been cut into lower-case words; < and > are the ends of a word.
CONVENTIONS = {
    "search": "(?<!re)search|srch|such|recherch|busca|busq|pesquis|poisk|sousuo|chaxun|kensaku|cerca|zoek|szuk|"
    "<find|query|<filt|lookup|locator|<results?>",
    "search_page": "^(search|query|find|results?)( (php|aspx?|jsp|cgi|do|html?))?$",
    "administration": "admin|setting|config|prefer|<prefs>|<options>|account|profile|saved",
    "keyword": "^(q|s|k|w|kw|wd|qs|qt|qry|term|terms|word|words|key|keys)$|<q>|key ?w|query|<kw>",
    "login": "log ?(in|on|out|off)>|<login|sign ?(in|on|out)>|passw|<pwd>|<auth>|authenticat|forgot|recover",
    "register": "<regist(er|ration|ro)>|sign ?up|<join>|create ?(account|user)",
    "subscribe": "subscri|news ?letter|mailing|opt ?in>|<alerts?>|<notify",
    "order": "cart>|basket|checkout|<buy>|<qty>|quantity|coupon|payment|donat|wish ?list",
    "product": "product|<(sku|goods|variant)>",
    "quantity": "<qty>|quantity",
    "contact": "contact|comment|feedback|enquir|guestbook|<reply|<send|mailto|<message>|<ask>",
    "edit": "<(save|delete|del|remove|destroy|edit|update|create|add|insert|upload|import|vote|poll|rate|bulk)>",
    "export": "export|download|<(csv|xlsx?|excel|pdf|print)>",
    "clear": "reset|clear|cancel|<close>",
    "personal": "e ?mail|<mail>|phone|<tel>",
    "challenge": "captcha|turnstile|human ?verif|(verify|check|valid|security) ?code|<yzm>",
    "trap": "honey ?pot|<hp>|bot ?(check|field|trap)",
    "setting": "<(lang|language|locale|currency|theme|style|skin|jump|jumpbox|goto)(id)?>",
    "sort": "<sort|sort>|order ?by|^(order|ordering|ord|o|dir|direction|group)( \\d)?$|order ?dir|"
    "group ?(by|dir)|<paixu>",
    "page_size": "per ?page|page ?(size|len|length|limit|rows)|<(rpp|hpp|ipp)>|(max|num) ?(results|rows|hits|records)|"
    "(results?|rows?) ?(count|limit)",
    "count": "^(limit|size|rows|num|count|n|max|show|ps|pp|per|length|take|results|hits|items|display)$|<limit$",
    "page": "^(p|pg|pn|pp|paged|pagina|seite|start|from|skip|first|begin)$|page( ?(no|num|number|index|id))?$|"
    "offset|start ?(with|at|row|index|rec)|<limitstart",
    "fixed": "<(columns?|cols|output|layout|template|tpl|fmt)>|^fields$|query ?name|match ?(mode|type)|^page$",
    "view": "^view$",
    "offset": "offset|start ?(with|at|row|index|rec)",
    "first_row": "offset|start|from|skip|first|begin",
    "identifier": "id$|<(cat|category|type|tab|view|mode|lang|level|step|v|ver|version)>",
    "date_part": "<(day|month|mon|dd|mm|hour|minute)>|(day|month)$",
    "criterion": "<(add|new) (filter|clause|criteri|condition|field)",
    "scope": "search ?(in|field|by|scope)>|^(field|in|scope|idx)$|title ?only",
    "low": "<(from|start|begin|since|after|gte?|ge|lo|low|lower|von|desde|ks)>|(from|start)$|^(from|start|begin)",
    "high": "<(to|end|until|till|before|lte?|le|hi|high|upper|bis|hasta|js)>|(date|year|price)(to|end)$|^(to|end)(d|y)",
    "year": "year|<(yr|nf|nd|niandu|nianfen)>",
    "period": "(?<!up)(?<!candi)(?<!vali)date|<(day|month|time|rq|riqi)>",
    "position": "<(page|row|rec|record|index|offset|num|no|result|item|len|length|size|count|char|chars|word)s?>",
    "subject": "status|<(active|archived?|category|cat|region|district|county|province|city|town|department|dept|"
    "period|days|months?|years?|zt|lb|fenlei|diqu)>",
    "bookkeeping": "token|csrf|nonce|session|stamp|<(now|today|server|version|ver|build|cache|rand|random)>|"
    "^(?!.*<only>).*<current>|"
    "^(view ?state|event|previous ?page)|<(page|sort|order|lang|locale|redirect|return|referr?er)>",
    "least": "<min|min$",
    "most": "<max|max$",
    "date": "(?<!up)(?<!candi)(?<!vali)date|calendar|<(day|dt|datum|fecha|rq|riqi)>",
    "number": "year|<yr>|price|amount|<(age|cost|size|weight|height|length|rating|score|population|elevation)>",
    "advanced": "<adv(anced)?>|advsearch|advancedsearch|extended|expert",
    "folded": "<adv|collaps|accordion|<more>|expand|toggle|dropdown|<tab>|filter|facet|panel|options",
    "banner": "header|<head>|^banner$|navbar|navigation|<nav>|masthead|topbar|toolbar|footer|sidebar|quick|<mini>|"
    "global|site ?search",
    "pager": "pagina|pager|paging|page ?(nav|link|num|list|bar|turn)|<pages>|<pagi>|pagenav|fenye|<page$",
    "next": "next|<(nxt|suivant|weiter|siguiente|forward)>",
    "previous": "prev|<(first|last|back)>",
    "right": "(chevron|angle|arrow|caret|arr) ?(right|r)>|right ?arrow",
    "more": "(load|show) ?more",
    "current": "current|active|selected|<(cur|curr|on|now|this|sel)>",
    "disabled": "disabled|inactive|unavailable",
    "slides": "carousel|slide|slick|swiper|<owl>|gallery|lightbox|wizard|<bx>|rotator|banner",
    "elsewhere": "(post|article|entry|story|thread|topic|chapter) (nav|next)|next ?(post|article|story|"
    "thread|chapter)>|"
    "calendar|datepicker",
    "tab": "<(tabs?|tabbar|tablist|tabstrip|pills?)>",
    "subset": "<(tab|status|state|type|kind|section|scope|category|cat|zt|lx)>",
    "facet": "facet|<filters?>|refine",
    "tally": "count|badge|<(num|number|total|hits)>",
    "footer": "footer|<foot>|copyright",
    "error": "error|invalid|danger|validation",
}
_MARGIN_TAGS = frozenset({"header", "nav", "footer", "aside"})
_MARGIN_ROLES = frozenset({"banner", "navigation", "contentinfo", "complementary"})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=4096)
def words_of(identifier: str) -> str:
    """`ctl00$txtDateFrom` is "ctl 00 txt date from"."""
    return " ".join(_WORD.findall(identifier)).lower()


@lru_cache(maxsize=8192)
def named(identifier: str, *wanted: str) -> bool:
    words = words_of(identifier)
    return bool(words) and any(_convention(concept).search(words) for concept in wanted)


def marked(element: HtmlElement, *wanted: str) -> bool:
    """Whether the element's class or id follows one of these conventions."""
    return named(element.get("class", ""), *wanted) or named(element.get("id", ""), *wanted)


def is_margin(element: HtmlElement) -> bool:
    return element.tag in _MARGIN_TAGS or element.get("role") in _MARGIN_ROLES


@lru_cache
def _convention(concept: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<(?!!)|>", r"\\b", CONVENTIONS[concept]))
