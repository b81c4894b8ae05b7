import pytest

from fixtures.result_pages import PLANTS, SITE, each, page
from formdiver.forms.extraction.extractor import extract_page
from formdiver.forms.extraction.markup.links import address_in


@pytest.mark.parametrize(
    ("script", "address"),
    [
        ("window.open('sheet?id=4','_blank')", "sheet?id=4"),
        ('viewSheet("https://seeds.test/s/4"); return false', "https://seeds.test/s/4"),
        ("javascript:showDoc(4, 'Oca (red)', 'sheets/4.pdf')", "sheets/4.pdf"),
        ("count('/hits/4'); goTo('show.jsp?id=4')", "show.jsp?id=4"),
        ("openSheet('/s/' + id)", ""),
        ("showTab('notes')", ""),
        ("__doPostBack('grid','Select$4')", ""),
        ("addToBasket('/basket/4')", ""),
        ("trackPageView('/s/4')", ""),
        ("openDeleteDialog('/s/4')", ""),
    ],
)
def test_the_address_that_a_handler_opens(script, address):
    assert address_in(script) == address


@pytest.mark.parametrize(
    "record",
    [
        """<span class="name" onclick="viewSheet('/plant/{id}')">{name}</span><p>{about}</p>""",
        """<h3>{name}</h3><p>{about}</p><button onclick="window.open('/plant/{id}')">View</button>""",
        """<h3>{name}</h3><p>{about}</p><input type="button" value="Go" onclick="location='/plant/{id}'">""",
        """<div onclick="showDetail('/plant/{id}')"><h3>{name}</h3><p>{about}</p></div>""",
    ],
)
def test_a_link_within_a_script_is_the_records_own(record):
    found = extract_page(page(f"<ul>{each(f'<li>{record}</li>', PLANTS[:6])}</ul>"))
    assert [one.url for one in found] == [f"{SITE}/plant/{plant['id']}" for plant in PLANTS[:6]]


def links_of(control, script=""):
    rows = each(f"<tr><td>{{name}}</td><td>{{origin}}</td><td>{control}</td></tr>", PLANTS[:6])
    table = f"<table><tr><th>Name</th><th>Origin</th><th></th></tr>{rows}</table>"
    return [one.url for one in extract_page(page(f"{table}<script>var root = '/bank';\n{script}</script>", path="/"))]


@pytest.mark.parametrize(
    ("body", "address"),
    [
        ("location.href = '/plant?id=' + id", "/plant?id={id}"),
        ('var u = root + "/p/" + id;\n u += ".html"\n window.open(u, "_blank", "width=600")', "/bank/p/{id}.html"),
        ("// a new tab\n window.open(`${root}/p/${id}?in=${encodeURIComponent(land)}`)", "/bank/p/{id}?in={origin}"),
        ("if (!id) return;\n location.assign('/p/' +\n id)", "/p/{id}"),
        ("layer.open({\n type: 2,\n title: 'Plant',\n content: root + '/p.do?id=' + id\n })", "/bank/p.do?id={id}"),
        ("$('#sheet').load('/sheet/' + id)", "/sheet/{id}"),
    ],
)
@pytest.mark.parametrize("control", ['<a href="javascript:%s">View</a>', '<button onclick="%s">查看</button>'])
def test_an_address_that_a_function_of_the_page_adds_up(control, body, address):
    found = links_of(control % "showPlant({id}, '{origin}')", f"function showPlant(id, land) {{ {body} }}")
    assert found == [SITE + address.format(**plant) for plant in PLANTS[:6]]


@pytest.mark.parametrize(
    "function",
    [
        "function go(id) { if (id > 1100) { open('/new/' + id) } else { open('/old/' + id) } }",
        "function go(id) { var u = '/old/'; if (id > 1100) u = '/new/'; open(u + id) }",
        "function go(id) { open('/p/' + id + '?at=' + Date.now()) }",
        "function go(id) { open(base + '/p/' + id) }",
        "function go(id) { open('/p/' + (id + 1)) }",
        "function go(id) { open(root + '/p/' + id) }; root = '/other'",
        "function go(id) { if (confirm('Sure?')) location = '/p/' + id }",
        "function go(id) { var u = '/old/'\n if (id > 1100)\n u = '/new/'\n open(u + id) }",
        "/* function go(id) { open('/old/' + id) } */\n function go(id) { alert(id) }",
        "function go(id) { $.post('/p/' + id) }",
    ],
)
def test_no_address_is_guessed(function):
    assert links_of('<button onclick="go({id})">View</button>', function) == [None] * 6


@pytest.mark.parametrize(
    ("control", "address"),
    [
        ('<a href="#/plant/{id}">View</a>', "/#/plant/{id}"),
        ('<a href="#!plant/{id}">View</a>', "/#!plant/{id}"),
        ('<button data-url="/plant/{id}">Details</button>', "/plant/{id}"),
        ('<button hx-get="/plant/{id}" title="View"><i class="eye"></i></button>', "/plant/{id}"),
        (
            '<form action="/plant"><input type="hidden" name="id" value="{id}"><button>View</button></form>',
            "/plant?id={id}",
        ),
        ('<button data-url="/plant/{id}">详 情</button>', "/plant/{id}"),
        ('<button data-method="post" data-url="/plant/{id}">View</button>', None),
        ('<form><input type="hidden" name="id" value="{id}"><button formmethod="post">View</button></form>', None),
        ('<a href="/edit/{id}">Edit</a> | <a href="/plant/{id}">View</a> | <button>Remove</button>', "/plant/{id}"),
        ('<a href="#!">View</a>', None),
        ('<a href="#row{id}">View</a>', None),
        ('<button data-url="/plant/{id}">Reserve</button>', None),
        ('<form action="/plant"><input type="hidden" name="id" value="{id}"><button>Reserve</button></form>', None),
        ('<form method="post"><input type="hidden" name="id" value="{id}"><button>View</button></form>', None),
    ],
)
def test_other_controls_that_are_links(control, address):
    assert links_of(control) == [address and SITE + address.format(**plant) for plant in PLANTS[:6]]


@pytest.mark.parametrize(
    "cell",
    [
        '<a href="/map/{id}"><img src="/pin.png" alt="Map"></a> <a href="/plant/{id}">{name}</a>',
        '<a href="/sheet/{id}.pdf">{name}</a> <a href="/plant/{id}">Details</a>',
        '<a href="http://grower{id}.test/">{name}</a></td><td><a href="/plant/{id}">View</a>',
        '{name} [<a href="/plant/{id}">查看</a>]',
    ],
)
def test_a_name_has_neither_the_link_of_a_picture_nor_the_caption_of_a_link_beside_it(cell):
    rows = each(f"<tr><td>{cell}</td><td>{{origin}}</td></tr>", PLANTS[:6])
    head = f"<tr><th>Name</th>{'<th></th>' * ('<td>' in cell)}<th>Origin</th></tr>"
    found = extract_page(page(f"<table>{head}{rows}</table>"))
    assert [(one.fields["Name"], one.url) for one in found] == [
        (one["name"], f"{SITE}/plant/{one['id']}") for one in PLANTS[:6]
    ]


def test_a_linked_word_that_is_a_value_stays():
    rows = each(
        '<tr><td>{name}</td><td>Now: <a href="/plant/{id}">View</a></td><td>Barn <a href="/s">Open</a></td></tr>',
        PLANTS[:6],
    )
    found = extract_page(page(f"<table><tr><th>Name</th><th>Shown</th><th>Store</th></tr>{rows}</table>"))
    assert (found[0].fields["Shown"], found[0].fields["Store"]) == ("Now: View", "Barn Open")


def test_records_that_wrap_their_fields_and_those_that_do_not_are_one_list():
    fields = '<span class="name">{name}</span> <span class="origin">{origin}</span><br><i class="about">{about}</i>'
    wrapped = each(f'<tr><td><span class="star">{fields}</span></td></tr>', PLANTS[:7])
    found = extract_page(page(f"<table>{wrapped}{each(f'<tr><td>{fields}</td></tr>', PLANTS[7:11])}</table>"))
    assert [one.fields["name"] for one in found] == [plant["name"] for plant in PLANTS[:11]]
