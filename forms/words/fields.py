"""Words that stand beside a record's values or name them, in text and in markup. All are lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _names(text: str) -> dict[str, str]:
    """Each line is a name, and the words that stand for it."""
    lines = (line.split() for line in text.strip().splitlines())
    return {word: name for name, *words in lines for word in words}


# Parts of dates, as patterns.
MONTH = (
    r"jan(?:uary|uar|vier|eiro)?|feb(?:ruary|ruar|rero)?|mar(?:ch|s|zo|ço)?|apr(?:il)?|ma(?:y|i|yo|io)"
    r"|jun(?:e|i|io|ho)?|jul(?:y|i|io|ho)?|aug(?:ust)?|sep(?:t|tember|tembre|tiembre)?|o[ck]t(?:ober|obre|ubre)?"
    r"|nov(?:ember|embre|iembre|embro)?|de[cz](?:ember|embro)?|märz|février|avril|juin|juillet|août|décembre|enero"
    r"|abril|agosto|diciembre|fevereiro|setembro|outubro"
    r"|январ[яь]|феврал[яь]|марта?|апрел[яь]|ма[яй]|ию[нл][яь]|августа?|(?:сентя|октя|ноя|дека)бр[яь]"
)
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:星期|周|週)[一二三四五六日天]"
PERIOD = (
    r"(?:second|sec|minute|min|hour|hr|day|week|month|year|yr)s?"
    r"|秒|分钟|分鐘|小时|小時|天|周|週|个月|個月|年"
)

# Words that lead to a value within a line.
BY_WORDS = _words("by 由")
PREPOSITIONS = BY_WORDS | _words("on in at from to via under since until for")
CONNECTIVES = PREPOSITIONS | _words("By and & , ; | · • ， ； 、 ( ) （ ） 于 於 在")
NUMBER_MARKS = _words("no no. nos. nr. nº № # id number ref ref.")
REGISTERS = _words("isbn issn doi sku 文号 文號 案号 案號")
COUNTERS = _words(
    "views replies comments likes downloads votes hits citations 阅读 阅读量 浏览 浏览量 点击 点击量 "
    "评论 回复 点赞 下载 被引 被引量 閱讀 瀏覽 點閱 評論 回覆"
) | {"cited by"}
IRREGULAR_PARTICIPLES = _words("written sent held built sold made born due heard found")
AUTHORING_WORDS = _words("posted written submitted created published authored started opened sent uploaded asked")
FIRM_ENDINGS = _words("ltd ltd. limited inc inc. llc llp plc co. corp. gmbh county street road")
# Text that has no spaces is cut at these.
UNSPACED_LEADS = (
    r"(?:发布|發布|發佈|发表|發表|更新|创建|創建|建立|提交|修改|编辑|編輯|上传|上傳|成立|登记|登記)[于於]"
    r"|来自|來自|(?<![^ ])由"
)

# Links whose text says nothing of the record.
READING_ACTIONS = _words("view show open download read 查看 下载 檢視 下載 ansehen anzeigen voir ver скачать")
ACTION_HEADERS = _words("action actions options operations 操作 aktionen acciones")

# Words of class names.
FIELD_NOUNS = _words(
    "abstract address affiliation age agency album amount area artist assignee audience author authors availability "
    "board branch brand breed budget byline caption categories category channel citation city class code collection "
    "color colour comments committee company condition contact contributor country county course court creator "
    "currency date deadline decision department description director discount distance district docket doi domain "
    "downloads duration edition editor email employer excerpt fee format forum genre grade height host id industry "
    "institution instructor isbn issue journal judge keywords kind language length level licence license likes "
    "location manufacturer material maker model name note notes number office organisation organization origin owner "
    "pages party path phone place platform points population position postcode price priority project province "
    "provider publication publisher quantity rank rating reference region replies reporter reviews role salary "
    "school score sector seller sender series severity shipping site size sku source speaker species stars state "
    "status stock street subject subtitle supplier tag tags team time topic topics town type user username vendor "
    "venue version views volume votes weight year zip"
)
LIST_NOUNS = _words("author authors creator creators contributors tag tags keyword keywords subjects topics categories")
DATE_NOUNS = _words("date time deadline start end expiry due year")
MONEY_NOUNS = _words("price amount budget cost discount fee fine rent salary shipping total")
PROSE_NOUNS = _words("summary abstract description excerpt note notes subtitle caption keywords")
LOOKS = _words(
    "bar opaque emphasis strong upper lower stack rich footer header subheader heading eyebrow hover hovercard popup "
    "tooltip glyph highlight highlighted searchable sortable clickable ellipsis clamp wrapped padded italic "
    "uppercase lowercase capitalize mono subtle quiet faded dim typography root chip pill tile panel widget "
    "component element module layout frame holder item extra misc other infos lockup url href anchor expander "
    "collapsed expanded visible hidden only mobile desktop default custom generic smaller larger medium tiny normal "
    "equalize num str ui warm cool hot very success danger warning"
)
ICONS = _names("""
    author user person author
    location marker map location geo pin
    phone phone telephone
    email envelope mail
    date calendar
    tags tag tags
    category folder
    views eye
    comments comment comments chat
    stars star
    likes heart thumbs
    downloads download
    organization building
""")
# The folders and parameters of the addresses that a value links to.
LINKED = _names("""
    author author authors creator au
    user user users u member members memberlist profile uid username
    tags tag tags tagged label labels
    forum forum forums viewforum forumdisplay board
    journal journal journals
    company company companies employer employers gongsi
""")
# What values are, by their wording. The first that fits is taken.
WORDED = {
    "organization": r"(?i).+(?:\b(?:ltd|limited|inc|llc|llp|plc|corp|corporation|company|group|gmbh|university)\.?"
    r"|公司|集团|集團|研究[院所]|大学|大學|学院|學院|医院|醫院|中心|[局厅廳委]|委员会|办公室|政府)"
    r"|(?:department|ministry|university|office) (?:of|for) .+",
    "court": r"(?i).*(?:法院|\bcourt(?: of [\w ]+)?)",
    "address": r"(?i)\d+\w? .*\b(?:street|st|road|rd|avenue|ave|drive|dr|lane|ln|way|blvd|boulevard)\b.*"
    r"|.+[路街道巷]\d+[号號].*",
    "location": r"[A-Z][\w .'-]+, [A-Z]{2}(?: \d{5}(?:-\d{4})?)?",
    "status": r"(?i)(?:in)?active|open|closed|pending|expired|suspended|revoked|dissolved|approved|rejected|withdrawn"
    r"|cancell?ed|completed|resolved|(?:un)?available|存续|在业|注销|吊销|有效|失效|废止|进行中|已[\u4e00-\u9fff]{1,2}",
}
