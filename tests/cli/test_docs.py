"""The manual against the source."""

import re
from pathlib import Path

import pytest

from rmdd_common import topics

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_parameters_page_is_up_to_date(rmdd):
    assert (ROOT / "docs/parameters.md").read_text() == rmdd("parameters").stdout


def test_each_topic_is_documented_with_its_type_and_qos():
    page = (ROOT / "docs/topics.md").read_text()
    for topic in (value for value in vars(topics).values() if isinstance(value, topics.Topic)):
        qos = ("reliable" if topic.reliable else "best effort") + ", latched" * topic.latched
        assert f"`{topic.name}` | `{topic.type.replace('/msg', '')}` | {qos}, {topic.depth}" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
