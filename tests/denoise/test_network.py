import json

import pytest

from sitecrawler.denoise.blocks import BlockTree
from sitecrawler.denoise.network import choose_by_network
from sitecrawler.denoise.outline import Outline
from sitecrawler.page import join, parse
from tests.article.news_pages import NOTICE, STORY, article, paragraphs


def test_training_learns_what_the_corpus_calls_content(tmp_path):
    pytest.importorskip("sklearn")
    from scripts.labelled_pages import read_corpus
    from scripts.train_text_network import examples, train

    (tmp_path / "set" / "pages").mkdir(parents=True)
    with (tmp_path / "set" / "truth.jsonl").open("w") as truths:
        for number in range(600):
            (tmp_path / "set" / "pages" / f"{number}.html").write_text(
                article(paragraphs(STORY[: 1 + number % 4]))
            )
            print(json.dumps({"id": number, "text": NOTICE}), file=truths)
    network = train(list(examples(read_corpus(tmp_path))))
    tree = BlockTree(parse(article()))
    assert join(tree.texts(choose_by_network(Outline(tree, None), network))) == NOTICE
