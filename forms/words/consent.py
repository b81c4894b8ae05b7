"""How a site asks for agreement. These are patterns and not phrases, as they must rule a page out before it is parsed.

All are in lower case. An agreeing control's wording holds one of the STEMS. A stem is all ASCII, or has none of it.
"""

import re

STEMS = (
    *"agree accept acknowledg understand understood akzept einverstanden stimme acept aceit concord".split(),
    *"have read,同意,接受,已阅,已閱,已閲,知悉,知晓,知曉,соглас,принима,принять".split(","),
)
PATTERNS = {
    "agreeing": r"\b(agreed?|accepte?r?|acknowledge|understand|understood|have read|akzeptieren?|einverstanden|"
    r"zustimmen|stimme\b.*\bzu|acept(o|ar)|aceit(o|ar)|concordo|соглас(ен|на|иться)|принимаю|принять)\b|"
    r"同意|接受|已[阅閱閲]|知[悉晓曉]",
    "refusing": r"^\W*no\b|\b(not|never|without|disagree|decline|reject|refuse|cancel|nicht|pas|não|не|no acepto)\b|"
    r"n['’]?t (agree|accept|understand)|[不未](予|再|能)?(同意|接受)|拒[绝絕]|取消|しない|しません",
    "onward": r"^\W*(continue|proceed|enter|ok(ay)?|yes|next|submit|confirm|go|start|begin|search|weiter|continu[ae]r)"
    r"\b|继续|繼續|[进進]入|[确確][定认認]|下一步|提交|送出|[开開]始|查[询詢]|^是$",
    "terms": r"\b(terms|conditions?|disclaimers?|agreement|licen[cs]e agreement|(use|usage) policy|legal notice|"
    r"términos|condiciones|termos)\b|bedingungen|услови|[条條]款|[协協][议議]|[声聲]明|[须須]知|免[责責]|規約|承[诺諾]",
    "demand": r"\b(must|need to|have to|required to|before|please|do you)\b|[请請须須需]",
    "implied": r"\bby (clicking|pressing|selecting|continuing|proceeding|entering)\b|(即|视为|視為)(表示|代表|为|為)?",
    "cookies": r"cookie|tracking",
    # What else a box or a button may bind a visitor to.
    "extra": r"newsletter|marketing|offers|promotion|\bsubscri|\breceiv|e-?mails?\b|contacted|\bsign ?(me )?up|"
    r"\b(and|&) (register|join|order|buy|pay|book|apply|send|post|download)|\bcreate\b.*account|place.* order|"
    r"purchase|check ?out|[订訂][阅閱]|接收|推送|[营營][销銷]|[注註][册冊]|[购購][买買]|"
    r"支付|付款|下[单單]|[订訂][单單]",
}


def worded(text: str, concept: str) -> bool:
    return re.search(PATTERNS[concept], text.lower()) is not None
