from fixtures.grants import grants
from formdiver.forms.extraction.paging.lists import Asked
from formdiver.forms.extraction.paging.sections import sections
from formdiver.forms.extraction.paging.strips import find_strips
from formdiver.forms.extraction.paging.tabs import tab_sets
from formdiver.forms.parser import Document


def test_a_menu_that_only_carries_the_subset_along_holds_no_tabs():
    rows = "".join(f"<tr><td>{'</td><td>'.join(row.values())}</td></tr>" for row in grants(5))
    html = f"""<main>
        <div><a class="active" href="?status=open">Open</a> <a href="?status=closed">Closed</a></div>
        <div><a class="active" href="?status=open">All wards</a> <a href="?status=open&ward=0">No ward</a></div>
        <table>{rows}</table></main>"""
    document = Document(html, "http://grants.test/list")
    sets = tab_sets(document, document.root.xpath("//tr"), Asked())
    assert [[one.name for one in lists] for lists in sets] == [["Open", "Closed"]]


def test_a_menu_that_drops_from_a_tab_holds_no_tabs():
    menu = "<div class=dropdown-menu><a href='javascript:add()'>Ward</a><a href='javascript:add()'>Purpose</a></div>"
    document = Document(f"<ul class=nav-tabs><li><a>Add filter</a>{menu}</li></ul>", "http://grants.test/list")
    assert not list(tab_sets(document, [], Asked()))


def test_numbered_rows_are_no_tabs():
    row = "<li><span>{0}</span> <a href='/grant/{0}?q=hall'>{1}</a></li>"
    rows = "".join(row.format(*pair) for pair in enumerate(("Old hall", "New hall", "Hall roof"), 1))
    document = Document(f"<ul>{rows}<li><a href=/offer>Halls for hire</a></li></ul>", "http://grants.test/list?q=hall")
    assert list(find_strips(document, []))
    assert not list(find_strips(document, document.root.xpath("//li[span]")))


def test_facets_with_one_value_each_are_no_tabs():
    facet = "<h4>{0}</h4><ul><li><a href='/list?q=hall&{0}=1'>{1}</a> (1)</li></ul>"
    panel = facet.format("Ward", "North") + facet.format("Purpose", "Repairs")
    assert not list(find_strips(Document(f"<div>{panel}</div>", "http://grants.test/list?q=hall"), []))
    assert not list(find_strips(Document(f"<div>{facet.format('Ward', 'North')}</div>", "http://grants.test/"), []))


def test_the_two_steps_of_a_pager_are_no_tabs():
    html = "<div><span>上页</span> <a href='/list?state=1&after=xyz'>下页</a></div>"
    assert not list(find_strips(Document(html, "http://grants.test/list"), []))


def test_a_facet_whose_count_is_that_of_the_rows_is_no_open_tab():
    links = "".join(f"<li><a href='?q=&type={n}'>Kind {'ABC'[n]}</a> ({5 + n})</li>" for n in range(3))
    rows = "".join(f"<tr><td>{'</td><td>'.join(row.values())}</td></tr>" for row in grants(5))
    document = Document(f"<ul>{links}</ul><table>{rows}</table>", "http://grants.test/list?q=")
    assert list(tab_sets(document, document.root.xpath("//tr"), Asked()))
    assert not list(tab_sets(document, document.root.xpath("//tr"), Asked(menus={"type"})))


def test_the_hidden_fields_of_a_pager_do_not_make_it_tabs():
    numbers = " ".join(f"<button name=p value={number}>{number}</button>" for number in (2, 3, 4))
    html = f"<form action=/list><input type=hidden name=ward value=all><b>1</b> {numbers}</form>"
    assert not list(find_strips(Document(html, "http://grants.test/list"), []))


def test_a_facet_that_offers_more_values_is_no_list_of_results():
    value = "<li><a href='?ward={0}'><span>{0}</span> <span>{1}</span></a></li>"
    facet = f"<div><ul>{''.join(map(value.format, ('North', 'East'), (7, 5)))}</ul><button>Show more</button></div>"
    rows = "".join(f"<tr><td>{'</td><td>'.join(row.values())}</td></tr>" for row in grants(5))
    document = Document(f"<div>{facet}<table>{rows}</table><a href='?p=2'>Next</a></div>", "http://grants.test/")
    assert not sections(document, document.root.xpath("//tr"), Asked())


def test_a_pager_beside_other_boxes_is_no_tab():
    pager = "<div class=paging>Page <span>1</span> <a href='/list?page=2'>2</a></div>"
    document = Document(f"<main>{pager}<div><a href=/map>Map</a></div></main>", "http://grants.test/list")
    assert not any("Page" in leaf.name for strip in find_strips(document, []) for leaf in strip.leaves)
