"""Labels in all their forms, each on pages that the model has not seen."""

import pytest

import sitecrawler
from tests.template.made_up import Item, frame, learned, rows, unseen

MARKUPS = {
    "headers": ("<tr><th>{}</th><td>{}</td></tr>", "<table>{}</table>"),
    "cells": ("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>"),
    "colon cell": ("<tr><td>{}</td><td>:</td><td>{}</td></tr>", "<table>{}</table>"),
    "definitions": ("<dt>{}</dt><dd>{}</dd>", "<dl>{}</dl>"),
    "bold": ("<li><b>{}:</b> {}</li>", "<ul>{}</ul>"),
    "colon with value": ("<li><strong>{}</strong>: {}</li>", "<ul>{}</ul>"),
    "one node": ("<li>{}: {}</li>", "<ul>{}</ul>"),
    "lines": ("{}: {}<br>", "<p>{}</p>"),
    "bold lines": ("<b>{}</b> {}<br>", "<p>{}</p>"),
    "spans": ("<div class=row><span>{}</span><span>{}</span></div>", "<div>{}</div>"),
    "grid": ("<div class=k>{}</div><div class=v>{}</div>", "<div class=grid>{}</div>"),
    "headings": ("<h3>{}</h3><p>{}</p>", "<section>{}</section>"),
    "wrapped headings": ("<div class=hd><h3>{}</h3></div><div class=bd>{}</div>", "<section>{}</section>"),
}
every_markup = pytest.mark.parametrize("markup", MARKUPS.values(), ids=MARKUPS)


def check(content, expected, **options):
    for item, record in unseen(content, **options):
        assert record.title == item.name
        assert record.fields == {name: value for name, value in dict(expected(item)).items() if value}


def basics(item):
    return [("Maker", item.maker), ("Colour", item.colour), ("Weight", item.weight)]


@every_markup
def test_rows_may_be_missing_or_reordered(markup):
    def pairs(item):
        found = [pair for pair in basics(item) if pair[0] != "Colour" or item.number % 5]
        return found[::-1] if item.number % 7 == 0 else found

    check(lambda item: rows(pairs(item), *markup), pairs)


@every_markup
@pytest.mark.parametrize("blank", ["Colour", "Weight"])
def test_a_blank_value_is_an_empty_cell(markup, blank):
    def pairs(item):
        return [
            (name, "" if name == blank and item.number % 3 == 0 else value) for name, value in basics(item)
        ]

    check(
        lambda item: rows(pairs(item), *markup) + f"<div class=story>{item.prose}</div>",
        lambda item: [*pairs(item), ("description", item.prose)],
    )


@every_markup
def test_a_dominant_or_constant_value_stays_a_value(markup):
    def pairs(item):
        return [
            ("Status", "In stock" if item.number % 33 else "Sold out"),
            ("Origin", "Finland"),
            *basics(item),
        ]

    check(lambda item: rows(pairs(item), *markup), pairs)


@every_markup
def test_a_label_first_met_after_the_sample_is_a_column(markup):
    def pairs(item):
        return [*basics(item), *[("Warranty", "2 years")] * (item.number == 1005)]

    check(lambda item: rows(pairs(item), *markup), pairs)


def test_an_unlabelled_status_does_not_name_the_price_after_it():
    def status(item):
        return "In stock" if item.number % 33 else "Sold out"

    check(
        lambda item: f"<div><p class=stock>{status(item)}</p><p class=price>${item.amount}</p></div>",
        lambda item: {"stock": status(item), "price": f"${item.amount}"},
    )


def test_pairs_in_one_paragraph_keep_links_and_lose_buttons():
    def content(item):
        maker = f"<a href=/m>{item.maker}</a>" if item.number % 2 else item.maker
        return (
            f"<p><span class=l>Maker</span> {maker}<br><span class=l>Colour</span> {item.colour} "
            "<button>Change</button> <a class=btn href=/buy>Buy</a><br>"
            f"<span class=l>Weight</span> {item.weight}</p>"
        )

    check(content, basics)


def test_one_node_holds_three_pairs_a_time_and_a_url():
    def pairs(item):
        return {
            "讲师": item.person,
            "时间": f"{item.number % 12 + 8}:30",
            "网址": f"http://a.test:80/{item.number}",
        }

    check(
        lambda item: "<p>" + "\u3000\u3000".join(f"{k}：{v}" for k, v in pairs(item).items()) + "</p>", pairs
    )


def test_a_colon_within_a_value_starts_no_field():
    def pairs(item):
        return [("Series", f"{item.name}: Part {item.number}"), *basics(item)]

    for markup in ("bold", "one node", "cells"):
        check(lambda item, markup=markup: rows(pairs(item), *MARKUPS[markup]), pairs)


def test_a_padded_chinese_label_is_one_column():
    def content(item):
        author = ["作\u3000者", "作&nbsp;&nbsp;者", "作者"][item.number % 3]
        return f"<ul><li>{author}：{item.person}</li><li><span>出 版 社：</span>{item.place}</li></ul>"

    check(content, lambda item: {"作者": item.person, "出版社": item.place})


def test_a_label_split_by_styling_is_rejoined():
    check(
        lambda item: rows(
            [("CO<sub>2</sub> <small>(net)</small>", item.weight), ("Area m<sup>2</sup>:", item.amount)]
        ),
        lambda item: {"CO2 (net)": item.weight, "Area m2": item.amount},
    )


def test_a_currency_sign_stays_with_its_amount():
    check(
        lambda item: rows([("Price", f"<span class=sign>€</span>{item.amount}"), *basics(item)]),
        lambda item: [("Price", f"€{item.amount}"), *basics(item)],
    )


def test_linked_names_and_list_items_are_lists():
    def content(item):
        return (
            f"<p><b>Authors:</b> <a href=/1>{item.maker}, Jr.</a> / <a href=/2>{item.person}</a></p>"
            f"<h2>Contents</h2><ul><li>{item.weight}</li><li>{item.place}</li></ul>"
        )

    check(
        content,
        lambda item: {"Authors": [f"{item.maker}, Jr.", item.person], "Contents": [item.weight, item.place]},
    )


def test_a_section_keeps_its_paragraphs_and_its_authors_own_subheadings():
    def extra(item):
        return [f"{Item(item.number + 1).maker}: {item.more_prose}", item.more_prose][item.number % 2]

    check(
        lambda item: (
            f"<h2>About</h2><p>{item.prose}<br>{item.weight}</p><p>{extra(item)}</p><h2>Maker</h2><p>{item.maker}</p>"
        ),
        lambda item: {"About": f"{item.prose}\n{item.weight}\n{extra(item)}", "Maker": item.maker},
    )


def test_a_teaser_before_the_full_text_is_dropped():
    check(
        lambda item: f"<h2>About</h2><div><div class=s>{item.prose[:70]}…</div><div>{item.prose}</div></div>",
        lambda item: {"About": item.prose},
    )


@pytest.mark.parametrize("markup", ["bold", "one node", "definitions"])
def test_other_items_cards_do_not_lend_their_values(markup):
    def pairs(item):
        return basics(item)[item.number % 3 == 0 :]

    def content(item):
        others = [Item(item.number + step) for step in (201, 302, 403)]
        cards = (
            f"<div class=c><a href=/{o.number}>{o.name}</a>{rows(basics(o), *MARKUPS[markup])}</div>"
            for o in others
        )
        return rows(pairs(item), *MARKUPS[markup]) + f"<div class=x><h2>Nice too</h2>{''.join(cards)}</div>"

    check(content, pairs)


def test_reviews_stay_out_of_the_fields():
    def content(item):
        others = [Item(item.number + 500 + step) for step in range(item.number % 4)]
        said = (f"<div class=x><p><b>By:</b> {o.maker}</p><p class=t>{o.prose}</p></div>" for o in others)
        return rows(basics(item)) + f"<div class=y>{''.join(said)}</div>"

    check(content, basics)


@pytest.mark.parametrize(
    "section",
    [
        lambda name, pairs: f"<h2>{name}</h2>{rows(pairs)}",
        lambda name, pairs: rows(pairs, around=f"<table><tr><th colspan=2>{name}</th></tr>{{}}</table>"),
        lambda name, pairs: f"<div><h3>{name}</h3>{rows(pairs, *MARKUPS['bold'])}</div>",
    ],
)
def test_a_label_under_two_headings_is_named_with_them(section):
    def content(item):
        own = section("Item", [("Size", item.amount), ("Colour", item.colour)])
        return own + (
            section("Package", [("Size", item.weight), ("Maker", item.maker)]) if item.number % 4 else ""
        )

    def expected(item):
        package = {"Package > Size": item.weight, "Maker": item.maker} if item.number % 4 else {}
        return {"Item > Size": item.amount, "Colour": item.colour, **package}

    check(content, expected)


@pytest.mark.parametrize("cell", ["th", "td"])
def test_a_header_row_over_a_value_row_does_not_shift(cell):
    def pairs(item):
        return [
            (name, "" if name == "Colour" and item.number % 3 == 0 else value) for name, value in basics(item)
        ]

    def content(item):
        head = "".join(f"<{cell}>{name}</{cell}>" for name, _ in pairs(item))
        return f"<table><tr>{head}<tr>{''.join(f'<td>{value}</td>' for _, value in pairs(item))}</table>"

    check(content, pairs)


def test_two_pairs_in_a_row_do_not_shift():
    def pairs(item):
        colour = item.colour if item.number % 3 else ""
        return [("Colour", colour), ("Maker", item.maker), ("Weight", item.weight), ("Town", item.place)]

    def content(item):
        cells = [f"<td>{name}</td><td>{value}</td>" for name, value in pairs(item)]
        return f"<table><tr>{cells[0]}{cells[1]}</tr><tr>{cells[2]}{cells[3]}</tr></table>"

    check(content, pairs)


def test_cells_that_span_two_rows():
    def content(item):
        return (
            f"<table><tr><th>Maker</th><td rowspan=2>{item.maker}</td></tr><tr><th>Seller</th></tr>"
            f"<tr><th rowspan=2>Towns</th><td>{item.place}</td></tr><tr><td>{item.person}</td></tr>"
            f"<tr><th rowspan=2>Parcel</th><th>Weight</th><td>{item.weight}</td></tr>"
            f"<tr><th>Colour</th><td>{item.colour}</td></tr></table>"
        )

    check(content, lambda item: [*basics(item), ("Seller", item.maker), ("Towns", [item.place, item.person])])


def test_row_and_column_headers_name_a_cell_together():
    def content(item):
        return (
            f"<table><tr><th><th>Net<th>Gross<tr><th>Weight<td>{item.weight}<td>{item.number} g"
            f"<tr><th>Price</th><td></td><td>{item.amount}</td></tr></table>"
        )

    check(
        content,
        lambda item: {
            "Weight > Net": item.weight,
            "Weight > Gross": f"{item.number} g",
            "Price > Gross": item.amount,
        },
    )


def test_a_figure_over_its_caption():
    def pairs(item):
        return {"Bedrooms": str(item.number % 5 + 1), "Floors": str(item.number % 3 + 1)}

    check(lambda item: rows(pairs(item).items(), "<li><b>{1}</b><span>{0}</span></li>", "<ul>{}</ul>"), pairs)


def test_an_icon_is_read_by_its_description():
    def answer(item):
        return ["Yes", "No"][item.number % 2]

    check(
        lambda item: rows([*basics(item), ("Waterproof", f"<img src=i.png alt={answer(item)}>")]),
        lambda item: [*basics(item), ("Waterproof", answer(item))],
    )


@pytest.mark.parametrize(
    ("heading", "name"),
    [("About {}", "About"), ("{}的剧情简介 · · ·", "剧情简介"), ("History of {}", "History")],
)
def test_a_label_that_embeds_the_title(heading, name):
    check(
        lambda item: f"{rows(basics(item))}<h2>{heading.format(item.name)}</h2><p>{item.prose}</p>",
        lambda item: [*basics(item), (name, item.prose)],
    )


def test_labels_in_several_languages():
    names = {"en": ("Maker", "Weight", "Summary"), "de": ("Hersteller", "Gewicht", "Überblick")}

    def page(number):
        item, lang = Item(number), "de" if number % 4 == 0 else "en"
        maker, weight, summary = names[lang]
        content = f"{rows([(maker, item.maker), (weight, item.weight)])}<h2>{summary}</h2><p>{item.prose}</p>"
        return frame(item.name, content, lang=lang)

    model, item = sitecrawler.learn(map(page, range(40))), Item(1000)
    assert model.extract(page(1000)).fields == {
        "Hersteller": item.maker,
        "Gewicht": item.weight,
        "Überblick": item.prose,
    }


def test_the_users_delimiter_counts_where_the_learner_finds_none():
    def content(item):
        return rows(basics(item)) + "<div><i>Batch</i> B-7</div>" * (item.number == 1000)

    page = frame(Item(1000).name, content(Item(1000)))
    assert "Batch" not in learned(content).extract(page).fields
    assert learned(content, delimiters=("Batch",)).extract(page).fields["Batch"] == "B-7"


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("markup", ["headers", "cells", "definitions", "bold", "one node"])
def test_a_handful_of_pages_is_enough_for_marked_labels(count, markup):
    def content(item):
        return rows(basics(item), *MARKUPS[markup])

    for item, record in unseen(content, count):
        assert record.title == item.name
        assert dict(basics(item)).items() <= record.fields.items()


@pytest.mark.parametrize("markup", ["cells", "one node"])
def test_the_recurrent_network_finds_the_labels(markup):
    check(lambda item: rows(basics(item), *MARKUPS[markup]), basics, learner="rnn")


def test_the_networks_threshold_decides():
    model = learned(lambda item: rows(basics(item)), learner="rnn", rnn_threshold=1 - 1e-9)
    assert "Maker" not in model.columns


def test_a_header_over_several_rows_gives_lists_that_stay_in_step():
    def content(item):
        lines = rows(
            [(item.person, item.weight), (item.place, ""), (item.maker, item.amount)],
            "<tr><td>{}<td>{}",
            "{}",
        )
        return f"{rows(basics(item))}<table><tr><th>Owner<th>Stake{lines}</table>"

    def expected(item):
        owners = [("Owner", [item.person, item.place, item.maker]), ("Stake", [item.weight, "", item.amount])]
        return basics(item) + owners

    check(content, expected)


def test_a_register_with_no_headline_is_titled_by_its_name_field():
    def page(item):
        return (
            f"<title>Lookup</title>{rows([('Licence', item.number), ('Holder', item.name), *basics(item)])}"
        )

    model = sitecrawler.learn(page(Item(number)) for number in range(30))
    assert model.extract(page(Item(1000))).title == Item(1000).name


def test_numbered_and_bracketed_labels():
    def content(item):
        pairs = [("药品名称", item.place), ("贮藏", item.person), ("规格", item.weight)][item.number % 2 :]
        numbered = "".join(f"<li>{n}、{name}：{value}</li>" for n, (name, value) in enumerate(pairs, 1))
        return f"<ul>{numbered}</ul><p class=use>【适应症】{item.maker}</p>"

    def expected(item):
        pairs = [("药品名称", item.place), ("贮藏", item.person), ("规格", item.weight)][item.number % 2 :]
        return [*pairs, ("适应症", item.maker)]

    check(content, expected)


def test_labels_in_one_column_and_values_in_the_next():
    def content(item):
        names, values = zip(*basics(item), strict=True)
        return f"<div><div>{':<br>'.join(names)}:</div><div>{'<br>'.join(values)}</div></div>"

    check(content, basics)


def test_a_tooltip_is_part_of_its_label_and_a_row_without_one_goes_on():
    def content(item):
        hint = "<a href=#>[?]<span>As the maker states it</span></a>"
        return rows(
            [
                (f"Maker: {hint}", item.maker),
                ("Towns", item.place),
                ("", item.person),
                ("Weight", item.weight),
            ]
        )

    check(
        content, lambda item: {"Maker": item.maker, "Towns": [item.place, item.person], "Weight": item.weight}
    )


def test_a_layout_tables_side_columns_give_no_fields():
    def page(item):
        others = [Item(item.number + step) for step in (101, 202, 303)]
        listed = "".join(f"<a href=/{o.number}>{o.name}</a><br><b>Maker:</b> {o.maker}<br>" for o in others)
        own = rows([*basics(item)[item.number % 2 :], ("About", item.prose)], "<b>{}:</b> {}<br>", "{}")
        return (
            f"<title>{item.name}</title><table><tr><td><a href=/>Home</a> <b>Online:</b> {item.number % 97}"
            f"<tr><td><b>Members:</b> {item.number * 7}<br>{listed}<td><b>{item.name}</b><br>{own}"
            f"<tr><td>© Emporium <b>Page made in:</b> {item.amount} ms</table>"
        )

    model = sitecrawler.learn(page(Item(number)) for number in range(40))
    for item in map(Item, (1000, 1001)):
        record = model.extract(page(item))
        assert record.title == item.name
        assert record.fields == dict([*basics(item)[item.number % 2 :], ("About", item.prose)])


@pytest.mark.parametrize("footer", ["", "<p>© Emporium <a href=/terms>Terms</a></p>"])
@every_markup
def test_a_few_short_pairs_count_after_a_long_description(markup, footer):
    def pairs(item):
        return [
            ("Maker", f"<a href=/m>{item.maker}</a>"),
            ("Weight", item.weight),
            ("Price", f"${item.amount}"),
        ]

    def page(item):
        top = f"<div class=top><h1>{item.name}</h1><p>{item.prose}</p><p>{item.more_prose}</p></div>"
        return f"<title>{item.name}</title>{top}<div class=below>{rows(pairs(item), *markup)}</div>{footer}"

    model, item = sitecrawler.learn(page(Item(number)) for number in range(30)), Item(1000)
    fields = model.extract(page(item)).fields
    assert [fields.get(name) for name in ("Maker", "Weight", "Price")] == [
        item.maker,
        item.weight,
        f"${item.amount}",
    ]


@pytest.mark.parametrize("markup", ["headers", "definitions", "bold"])
def test_figures_around_one_long_value_count_on_a_page_with_no_headline(markup):
    def pairs(item):
        return {
            "Number": str(item.number),
            "Purpose": f"{item.prose} {item.more_prose}",
            "Staff": str(item.number % 89),
        }

    def page(item):
        return f"<title>Lookup</title>{rows(pairs(item).items(), *MARKUPS[markup])}"

    model = sitecrawler.learn(page(Item(number)) for number in range(30))
    assert model.extract(page(Item(1000))).fields == pairs(Item(1000))


def test_a_block_of_labels_with_no_colons_beside_a_block_of_values():
    def values(item):
        return {"Maker": item.maker, "Size": f"{item.weight}\n{item.amount} cm", "Town": item.place}

    def content(item):
        labels, cells = (
            "".join(f"<p>{text}</p>" for text in run) for run in (values(item), values(item).values())
        )
        return f"<div class=left>{labels}</div><div class=right>{cells.replace(chr(10), '<br>')}</div>"

    assert all(record.fields == values(item) for item, record in unseen(content))


def test_a_forms_labels_take_no_values_from_the_block_beside_it():
    def content(item):
        form = "".join(f"<p>{label}:<input></p>" for label in ("Maker", "Town", "Price"))
        beside = "".join(f"<p>{item.words(3)}</p>" for _ in range(3))
        return f"<div><form>{form}</form><div>{beside}</div></div>" + rows([("Weight", item.weight)])

    assert all(record.fields.keys().isdisjoint({"Maker", "Town", "Price"}) for _, record in unseen(content))


def test_badges_in_a_row_are_no_labels():
    def content(item):
        badges = "".join(f"<span class=badge>{word}</span>" for word in ("Reliable", "Friendly"))
        return (
            rows([("Weight", item.weight)])
            + f"<div><a href=/u>{item.maker}</a>{badges}<i>{item.place}</i></div>"
        )

    assert all(record.fields.keys().isdisjoint({"Reliable", "Friendly"}) for _, record in unseen(content))


def test_adverts_in_the_labels_own_markup_make_no_columns():
    def content(item):
        pairs = [
            ("Maker", item.maker),
            ("Weight", item.weight),
            ("Town", item.place),
            ("Colour", item.colour),
        ]
        adverts = [(item.words(4).capitalize(), item.words(5))] * (item.number % 2)
        return rows([*pairs, *adverts], "<b>{}</b>: {}<br>", "<div class=box>{}</div>")

    assert all(
        record.fields["Colour"] == item.colour and len(record.fields) == 4 for item, record in unseen(content)
    )


def test_a_hidden_explanation_is_no_part_of_a_value():
    def content(item):
        pop_up = '<div style="display: none"><b>About it</b><p>Weights are rounded.</p></div>'
        return rows([("Maker", item.maker), ("Weight", item.weight + pop_up)])

    assert all(record.fields["Weight"] == item.weight for item, record in unseen(content))


@pytest.mark.parametrize(
    "chooser",
    [
        "<div><div><h3>Size</h3><a href=#>Guide</a></div><p><button>S</button><button>M</button></div>",
        "<div><label>Size</label><select><option>S<option>M</select></div>",
        "<label>Size</label><div><select><option>S<option>M</select></div>",
    ],
)
def test_the_label_of_a_choice_does_not_take_the_text_after_it(chooser):
    for item, record in unseen(lambda item: f"<form>{chooser}<p class=left>{item.number} left</p></form>"):
        assert "Size" not in record.fields
        assert f"{item.number} left" in record.fields.values()


def test_tags_in_a_steady_order_are_a_list_and_no_pairs():
    def tags(item):
        return [
            "五险一金",
            *item.random.sample(["年终奖金", "弹性工作", "专业培训", "定期体检"], item.number % 4 + 1),
        ]

    def content(item):
        return rows([(tag,) for tag in tags(item)], "<span class=sp>{}</span>", "<div class=perks>{}</div>")

    for item, record in unseen(content):
        assert list(record.fields.values()) == [tags(item)]


def test_a_linked_yes_among_other_rows_is_a_value():
    def content(item):
        pairs = [("Maker", item.maker), ("Weight", item.weight), ("Boxed", "<a href=/boxed>Yes</a>")]
        return rows(pairs, "<li><span class=label>{}</span><div>{}</div></li>", "<ul>{}</ul>")

    assert {record.fields["Boxed"] for _, record in unseen(content)} == {"Yes"}


def test_readers_reviews_and_standing_sentences_give_no_columns():
    def content(item):
        review = "<div class=review-item><small>{}</small><h5>{}</h5><p>{}</p></div>"
        verdicts = item.random.sample(["Great buy", "Fair enough", "Not for me"], 2 + item.number % 2)
        reviews = "".join(review.format(item.hanzi(2), verdict, item.words(6)) for verdict in verdicts)
        pairs = rows([("Maker", item.maker), ("Weight", item.weight)], "<p><b>{}:</b> {}</p>", "{}")
        notice = "<p><b>Beware:</b> Never pay a seller in advance.</p>"
        return f"{pairs}{notice}<div class=item-review>{reviews}</div>"

    for item, record in unseen(content):
        assert record.fields == {"Maker": item.maker, "Weight": item.weight}


@pytest.mark.parametrize("icon", ["<i class=material-icons>scale</i>", "<i class=iconfont>&#xe614;</i>"])
def test_an_icon_fonts_picture_is_no_text(icon):
    for item, record in unseen(lambda item: rows([("Weight", f"{icon}<i>{item.weight}</i>")])):
        assert record.fields == {"Weight": item.weight}


def test_a_label_of_two_words_after_a_bar():
    def content(item):
        return f"<p class=small>Seen By: {item.maker} | Last Update: {item.number}.07.2020</p>"

    for item, record in unseen(content):
        assert record.fields == {"Seen By": item.maker, "Last Update": f"{item.number}.07.2020"}


def test_a_common_last_entry_stays_in_its_list():
    def trades(item):
        return [item.maker, *["Heating Contractors"] * (item.number % 2)]

    def content(item):
        return rows([("Trades", ", ".join(f"<span>{trade}</span>" for trade in trades(item)))])

    for item, record in unseen(content):
        assert record.fields["Trades"] == (trades(item) if item.number % 2 else item.maker)


def test_a_lists_usual_first_entry_is_no_label():
    def tongues(item):
        return ["German", *item.random.sample(["French", "Turkish", "Polish"], item.number % 3 + 1)]

    def content(item):
        entries = rows([(tongue,) for tongue in tongues(item)], "<li>{}</li>", "<ul>{}</ul>")
        return rows([("Speaks", entries), ("Maker", item.maker)], "<div><h3>{}</h3>{}</div>", "{}")

    for item, record in unseen(content):
        assert record.fields == {"Speaks": tongues(item), "Maker": item.maker}


def test_labels_after_their_worded_values():
    def pairs(item):
        return {"Maker": item.maker, "Colour": item.colour, "Town": item.place}

    def content(item):
        return rows(pairs(item).items(), "<li><h4>{1}</h4><span class=tip>{0}</span></li>", "<ul>{}</ul>")

    for item, record in unseen(content):
        assert record.fields == pairs(item)


def test_a_button_that_closes_a_block_does_not_take_the_next_label_for_its_value():
    def content(item):
        price = f"<div class=buy><span class=price>${item.amount}</span> <a class=notify>Notify me</a></div>"
        return f"{price}<div class=sold><p class=what>Sold so far</p><a class=count>{item.number}</a></div>"

    for item, record in unseen(content):
        assert record.fields["Sold so far"] == str(item.number)


def test_a_value_beside_its_label_keeps_its_authors_subheadings():
    def text(item):
        return [item.prose, *["Nearby:", item.more_prose] * (item.number % 4 == 0)]

    def content(item):
        pairs = [("Maker", item.maker), ("About", "<br>".join(text(item)))]
        return rows(pairs, "<li><span class=label>{}</span><span class=a>{}</span></li>", "<ul>{}</ul>")

    for item, record in unseen(content):
        assert record.fields["About"].splitlines() == text(item)


def test_an_id_counts_in_the_trail_and_a_side_column_and_a_row_of_links_does_not():
    def page(item):
        trail = f"<ul class=crumbs><li><a href=/>Home</a><li>Item: <em>N8{item.number}E</em></ul>"
        near = " ".join(f"<a href=/{n}>{item.hanzi(3)}</a>" for n in range(12))
        side = f"<dl><dt>Near:<dd>{near}</dl><p><b>Advert ID:</b> {2495818000 + item.number}</p>"
        html = frame(item.name, f"{rows([('Maker', item.maker)])}<p class=copy>{item.prose}</p>")
        html = html.replace("<div id=main>", f"{trail}<div id=main>")
        return html.replace("<div id=bottom>", f"<div id=side>{side}</div><div id=bottom>")

    fields = sitecrawler.learn(page(Item(n)) for n in range(40)).extract(page(Item(1000))).fields
    assert (fields["Item"], fields["Advert ID"], fields.get("Near")) == ("N81000E", "2495819000", None)


def test_a_review_form_and_a_heading_over_a_count_of_comments_give_no_columns():
    def content(item):
        form = f"<form class=review-form><b>Reviewing:</b> <i>{item.place}</i><p>Name<p>Summary<p>Text</form>"
        count = f"<section class=comments><h3>Talk</h3><a>See all {item.number}</a></section>"
        return rows([("Maker", item.maker), ("Weight", item.weight)]) + form + count

    for item, record in unseen(content):
        assert record.fields == {"Maker": item.maker, "Weight": item.weight}


def test_reviews_stay_out_when_most_pages_have_only_one():
    def content(item):
        review = "<div class=entry><p class=by><b>{}</b> – 2024</p><p class=says>{}</p></div>"
        reviews = (
            review.format(name, item.words(30)) for name in ["Marco", "Luca"][: 1 + (item.number % 4 == 0)]
        )
        own = f"{rows([('Maker', item.maker)])}<p>{item.prose}</p>"
        return f"{own}<div id=reviews><h2>Voices</h2>{''.join(reviews)}</div>"

    for item, record in unseen(content):
        assert record.fields == {"Maker": item.maker, "description": item.prose}


def test_a_row_of_links_in_a_value_is_no_pair():
    def content(item):
        trades = item.random.sample(["Metal", "Timber", "Plastics", "Paper", "Glass", "Stone"], 2)
        inner = rows([trades], "<tr><td><a href=/a>{}</a><td><a href=/b>{}</a>")
        return rows([("Maker:", item.maker), ("Trades:", inner)], "<tr><td class=b>{}<td>{}")

    assert all(list(record.fields) == ["Maker", "Trades"] for _, record in unseen(content))


def test_a_tool_on_every_row_is_left_out_and_a_unit_on_every_row_is_not():
    row = "<li><span class=label>{}</span><span class=v>{}</span><em class=after>{}</em></li>"

    def tools(item):
        pairs = [("Maker", item.maker), ("Colour", item.colour), ("Town", item.place)]
        return rows([(*pair, "纠错") for pair in pairs], row, "<ul>{}</ul>")

    def units(item):
        return rows([(side, item.number, "mm") for side in ("Width", "Height", "Depth")], row, "<ul>{}</ul>")

    assert all(record.fields["Maker"] == item.maker for item, record in unseen(tools))
    assert all(record.fields["Width"] == f"{item.number}mm" for item, record in unseen(units))


def test_a_number_sign_ends_a_label():
    for item, record in unseen(lambda item: f"<p class=id>Stock Item # B{item.number}</p>"):
        assert record.fields == {"Stock Item #": f"B{item.number}"}


def test_labels_under_a_heading_of_comments_give_no_columns():
    def content(item):
        said = (
            f"<tr><td><b>网友评论</b><tr><td>网友：{item.person} 评分：{item.number % 5}分<br>{item.hanzi(9)}"
        )
        return rows([("Maker", item.maker)]) + f"<table class=more>{said * (item.number % 3 == 0)}</table>"

    for item, record in unseen(content, count=100):
        assert record.fields == {"Maker": item.maker}


def test_a_pop_up_before_a_value_is_passed_over_and_a_link_is_kept_whole():
    def content(item):
        pop_up = "<div class=follow style=display:none><a>Follow</a><a>OK</a><a>Cancel</a></div>"
        author = f"<ul><li>Author: {pop_up} <a href=/a>{item.maker}</a></ul>"
        return author + rows([("History", f"<a href=/bids><span>{item.number}</span> bids</a>")])

    for item, record in unseen(content):
        assert record.fields == {"Author": item.maker, "History": f"{item.number} bids"}


def test_scores_beside_the_headline_are_the_subjects_though_their_class_says_comments():
    def content(item):
        scores = rows(
            [("Taste", item.number % 40), ("Service", item.number % 30)], "<dt>{}<dd>{}", "<dl>{}</dl>"
        )
        return f"<div class=comment-score>{scores}</div><p class=copy>{item.prose}</p>"

    for item, record in unseen(content):
        assert record.fields["Taste"] == str(item.number % 40)


def test_todays_date_is_no_label():
    def content(item):
        return rows(
            [("Maker", item.maker), ("Monday, 12 March 2012", f"{item.number} visits")], "<tr><td>{}<td>{}"
        )

    assert not any("2012" in "".join(record.fields) for _, record in unseen(content))
