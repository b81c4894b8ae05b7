"""Word lists, by language."""

# Most frequent first. They tell a sample's language, and are the first things to search for when there is no seed.
# Each list ends with content words, since many search engines ignore the grammatical ones.
COMMON = {
    "en": "the of and in to a for is on with by from at as that it an or are this "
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
    "zh": "的 一 中 人 大 国 是 在 有 年 不 上 学 和 生 地 市 业 会 文 行 公 家 新 山 工 出 东 水 天",
    "ja": "の に は を と た が で い し 日 本 人 大 年 一 中 国 会 学 市 山 田 東 生 新 ン ス ト ル",
}

# Words of a label or an input's name that say nothing about its values.
LABEL_FILLER = frozenset(
    "a an the of your please enter select choose required optional txt tb ddl cbo cmb sel inp input ctl "
    "请 请输入 输入 选择 请选择 填写 请填写 您 你 的 必填 选填 可选".split()
)

# Common label words. Two of them are two words, however alike they are spelled: a county is not a country.
LABEL_WORDS = frozenset(
    "county country count court state stage status statute store story start short sport "
    "publisher published producer produced product creator created reviewer reviewed issuer issued owner owned "
    "reporter reported assignee assigned assigner assignor employee employer grantee grantor licensee licensor license "
    "filed field filer filled filter first fist lender gender sender tender contact contract content context "
    "weight height width model modem mode plane plant plate place plan phase phrase price prize grade grape trade "
    "region religion locale local inventor investor inventory mother month born board brand branch band "
    "section selection session latitude altitude minimum maximum destination designation title tile breed bread "
    "course cause case class claim train trail trial route router sale scale lease least".split()
)

IRREGULAR_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman", "genera": "genus"}
