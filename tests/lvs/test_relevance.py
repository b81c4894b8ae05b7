import pytest

from formdiver.forms.linking.outline import weighed
from formdiver.lvs.relevance import MEASURES, RELEVANT, Topic, example_query, word_queries
from formdiver.lvs.wording import read_wording

PAGES = {
    "birds": "Migrating birds cross the sea. The migration of a small bird takes weeks, and birds rest on islands.",
    "trains": "Trains cross the river by the old bridge. The timetable of each train changes in winter.",
    "鳥": "每年秋天，候鳥開始遷徙。鳥類學家記錄候鳥遷徙的路線，許多候鳥在濕地休息。",
    "火车": "火车每天经过大桥。冬天的列车时刻表会有变化，旅客可以在车站查询。",
}
TERMS = {name: weighed([(text, 1.0)]) for name, text in PAGES.items()}


def topic_of(queries, measure="bm25"):
    topic = Topic(queries, measure)
    for terms in TERMS.values():
        topic.seen.add(terms)
    return topic


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("words", "wanted"),
    [("bird migrations", {"birds"}), ("候鸟迁徙", {"鳥"}), ("bird migration，候鸟", {"birds", "鳥"})],
)
def test_each_measure_finds_other_forms_of_the_words(measure, words, wanted):
    topic = topic_of(word_queries(words), measure)
    assert {name for name, terms in TERMS.items() if topic.score(terms) >= RELEVANT} == wanted


def test_boolean_wants_every_word_and_the_others_grade():
    half = {measure: topic_of(word_queries("bird timetable"), measure).score(TERMS["birds"]) for measure in MEASURES}
    assert half.pop("boolean") == 0
    assert all(0 < score < 1 for score in half.values())


def test_bm25_by_hand():
    topic = Topic([{"wren": 1.0}])
    topic.seen.add({"other": 100})
    assert topic.score({"wren": 4, "other": 196}) == pytest.approx(4 / (4 + 2 * (0.25 + 0.75 * 2)))


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("example", "best"),
    [("Birds rest on islands during the migration of birds.", "birds"), ("候鸟迁徙时在湿地休息。", "鳥")],
)
def test_an_example_stands_for_its_topic(measure, example, best):
    topic = topic_of([example_query([weighed([(example, 1.0)])])], measure)
    assert all(topic.score(TERMS[best]) > topic.score(terms) for name, terms in TERMS.items() if name != best)


def test_an_anchor_scores_by_how_much_it_names_and_how_little_else():
    scores = list(
        map(
            topic_of(word_queries("bird migration")).match,
            ["Bird migration", "Migrating birds of Kent", "Birds", "Kent"],
        )
    )
    assert 1 == scores[0] > scores[1] > scores[2] > scores[3] == 0


@pytest.mark.parametrize(
    ("words", "names", "examples"),
    [
        ("kinds of bird: owls, gulls and terns", ["bird"], ["owl", "gull", "tern"]),
        ("birds, such as owls or gulls", ["bird"], ["owl", "gull"]),
        ("birds (e.g. owls)", ["bird"], ["owl"]),
        ("social work - sorting, pages", ["social work"], ["sort", "page"]),
        ("dates and times: zones", ["date time", "date", "time"], ["zone"]),
        ("候鸟：迁徙、湿地", ["候鸟"], ["迁徙", "湿地"]),
        ("各种候鸟，比如大雁和燕子等", ["候鸟"], ["大雁", "燕子"]),
        ("birds: owls; 候鸟:大雁", ["bird", "候鸟"], ["owl", "大雁"]),
    ],
)
def test_a_topic_is_read_as_its_names_and_its_examples(words, names, examples):
    wording = read_wording(words)
    assert (list(map(" ".join, wording.names)), list(map(" ".join, wording.examples))) == (names, examples)


@pytest.mark.parametrize(
    "words", ["bird ringing, 候鸟", "std::vector", "John 3:16", "birds:", ": owls", "printf()", ""]
)
def test_other_topics_are_plain_alternatives(words):
    assert read_wording(words) is None


def test_a_common_word_among_the_examples_does_not_make_a_page_relevant():
    words = "migrating birds: islands, timetables"
    terms = weighed([(PAGES["trains"] + " A new timetable.", 1.0)])
    worded, plain = Topic(word_queries(words), words=words), Topic(word_queries(words))
    assert worded.score(terms) < RELEVANT <= min(plain.score(terms), worded.score(TERMS["birds"]))
