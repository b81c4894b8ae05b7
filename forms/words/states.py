"""The states of records that a search may leave out by default, and of those that it then still lists."""

import re

from .matching import says

# Each live state, with the likeliest words for its opposite.
LIVE_STATES = {
    live: tuple(shelved.split())
    for lives, shelved in {
        "open|new|assigned|reopened|confirmed|in progress": "closed resolved rejected",
        "active|current|valid|in force|live": "inactive expired archived",
        "pending|under review|ongoing": "closed decided withdrawn",
        "有效|现行|现行有效|生效|正常": "失效 废止 过期",
        "存续|在业|在营|开业": "注销 吊销 迁出",
        "进行中|处理中|待处理|办理中|新建": "已关闭 已办结 已解决",
        "進行中|處理中|待處理": "已關閉 已結案 已解決",
    }.items()
    for live in lives.split("|")
}
SHELVED_STATES = "inactive closed resolved archived expired withdrawn 已关闭 已归档 已失效 已注销 已關閉 已歸檔".split()
STATE_LABEL = re.compile(r"status|state|状态|狀態", re.IGNORECASE)
_SHELVED = {*SHELVED_STATES, *(word for words in LIVE_STATES.values() for word in words)}
_SHELVED |= {*"revoked cancelled canceled lapsed dissolved completed done fixed 无效 撤销 註銷 已完成 已结束".split()}
_LEAD_IN = re.compile(r"^(?:(?:see|view|search|in|the|\d+) |查看|查询|查詢)+")
_FORMER = re.compile(r"\bformer\b", re.IGNORECASE)  # as a word, unlike "performer"


def is_shelved(text: str) -> bool:
    return any(word in text.casefold() for word in _SHELVED) or bool(_FORMER.search(text))


def names_shelved(caption: str) -> bool:
    """As "See former licences" does, and not "Mark as closed", "Done" or "Expired only"."""
    name = _LEAD_IN.sub("", caption.casefold())
    state = next((word for word in (*_SHELVED, "former") if name.startswith(word)), "")
    rest = name.removeprefix(state)
    is_named = rest.replace(" ", "").isalpha() and (rest[0] == " " or not state.isascii())  # a count marks a tab
    return bool(state) and is_named and not says(caption, "only")


def widens(caption: str) -> bool:
    """As "Include expired licences" does, and not "Show expired only"."""
    return is_shelved(caption) and says(caption, "include", "listing") and not says(caption, "only")
