"""Word lists, by language."""

# Most frequent first. They tell a sample's language, and are the first things to search for when there is no seed.
# Each list ends with content words, since many search engines ignore the grammatical ones or want longer ones.
COMMON = {
    "en": "the of and in to a for is on with by from at as that it are this "
    "new one time first year people world state city water use work",
    "de": "der die und in von zu den das mit für ist im auf des nicht ein eine dem sich auch "
    "neue zeit jahr stadt land welt haus leben arbeit geschichte",
    "fr": "de la le et les des en un du une pour dans est sur par au que qui avec pas "
    "nouveau temps ville monde vie histoire eau pays travail grand",
    "es": "de la el en y los del las que un por con una para se al es su como más "
    "nuevo tiempo año ciudad mundo vida historia agua país trabajo",
    "pt": "de a o e do da em que para com um uma os no na não dos por das ao "
    "novo tempo ano cidade mundo vida história água país trabalho",
    "ru": "и в на с по не что для из к о от за как это а у до при или "
    "год время россия город мир жизнь работа дело человек новый",
    "zh": "的 一 中 公司 中国 人 大 国 是 在 年 学 生 地 市 业 山 管理 服务 建设 项目 中心 研究 关于 发展 "
    "委员会 研究所 有限公司 人民政府 管理办法",
    "ja": "の に は を と た が で い し 日 本 人 大 年 一 中 国 会 学 市 山 田 東 生 新 ン ス ト ル",
}

SURNAMES = {
    "en": "smith johnson brown",
    "de": "müller schmidt",
    "fr": "martin bernard",
    "es": "garcía rodríguez",
    "pt": "silva santos",
    "ru": "иванов смирнов",
    "zh": "王 李 林",
    "ja": "佐藤 田中",
}

# YAKE's own Chinese list holds single characters only.
CHINESE_STOPWORDS = frozenset(
    "我们 你们 他们 她们 它们 自己 这个 那个 这些 那些 这样 这种 一个 一些 一种 什么 怎么 可以 没有 不是 就是 还是 "
    "因为 所以 但是 如果 虽然 或者 以及 并且 而且 已经 其中 其他 由于 对于 关于 通过 之后 之前 以上 以下".split()
)

# Words of a label or an input's name that say nothing about its values.
LABEL_FILLER = frozenset(
    "a an the of your please enter select choose required optional txt tb ddl cbo cmb sel inp input ctl "
    "请 请输入 输入 选择 请选择 填写 请填写 您 你 的 必填 选填 可选".split()
)

# Common label words. They tell a header from a value, and two of them are two words however alike they are spelled:
# a county is not a country.
LABEL_WORDS = frozenset(
    "address age agency airport altitude area arrival artist assigned assignee assignor author board born branch brand "
    "case category city class code color company contact content context contract count country county course "
    "court created creator date day department departure description designation destination director district email "
    "employee employer field filed filer filter format from gender genre grade grantee grantor height id inventor "
    "inventory investor issued issuer keyword kind language latitude lender level license licensee licensor local "
    "locale location longitude make mode model month name number origin owned owner phase phrase place plane plant "
    "plate postcode price priority prize produced producer product province published publisher query region religion "
    "reported reporter reviewed reviewer route school section selection sender stage state station status statute "
    "store story street subject surname tag tender term tile time title to topic town trade trail train trial type "
    "weight year zip "
    "城市 省 市 县 区 地区 国家 地址 地点 姓名 名称 名字 标题 题名 书名 作者 出版社 关键词 关键字 主题 类别 类型 "
    "日期 时间 年 月 年度 编号 代码 号码 单位 部门 机构 公司 学校 专业 行业 性别 语言 品牌 型号 价格 车次 车站 站 "
    "分类 状态 出发 到达 出发地 目的地 起点 终点".split()
)

# Further words that head a list of things to look up.
LIST_HEADINGS = frozenset(
    "account applicant birth business customer entity facility first full holder identifier isbn item last licence no "
    "nr num organisation organization permit person project ref reference registration search seed serial supplier "
    "ticket value vendor word "
    "序号 备注 企业 项目 证号 许可证 许可 注册号 统一 社会 信用 供应商 编码 查询 值".split()
)

IRREGULAR_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman", "genera": "genus"}

# The headers of a user's files.
HEADERS = {
    "label": ("label", "field", "field name", "input", "key", "name", "标签", "字段", "字段名", "栏位", "名称"),
    "value": ("value", "值", "取值", "数值", "字段值", "标签值"),
    "weight": ("weight", "score", "权重", "权值"),
    "seed": (
        *("seed", "seed word", "keyword", "term", "search term", "query", "word"),
        *("关键词", "关键字", "种子", "种子词", "搜索词", "检索词", "查询词"),
    ),
}
