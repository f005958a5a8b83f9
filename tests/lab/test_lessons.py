"""The Learn page, in a browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from glassnet.lab.lessons.course import ORIGINALS
from glassnet.lab.state import run
from tests.lab.browsing import asking_from, assert_accessible, serving
from tests.lab.pupil import LESSONS, Pupil, one_neuron
from tests.lab.test_course import OWN_LESSON, write


@pytest.mark.installed_only
def test_every_step_can_be_passed_and_none_with_a_wrong_answer(visit, monkeypatch):
    monkeypatch.setitem(run._HOLD_SECONDS, "steady", 0)
    assert set(LESSONS) == {file.stem for file in ORIGINALS.glob("[0-9]*.toml")}
    page = visit("")
    assert_accessible(page)
    page.get_by_role("link", name="Start the first lesson").click()
    for work_through in LESSONS.values():
        work_through(Pupil(page))
    page.reload()
    expect(page.get_by_text("You have done every step")).to_be_visible()
    expect(page.locator(".lessons > .done")).to_have_count(len(LESSONS))


@pytest.mark.installed_only
def test_the_first_lesson_works_before_python_answers_and_is_not_forgotten(visit, address):
    page, held = visit("learn/2-xor/1"), []
    pupil = Pupil(page)
    pupil.slide(1, -1, -0.5)
    with page.expect_response(lambda response: "learn-done" in (response.request.post_data or "")):
        assert pupil.check()
    page.goto("about:blank")
    page.route("**/api/**", lambda route: held.append(route))
    page.goto(address)
    expect(page.locator(".marks .done")).to_have_count(1)
    page.evaluate("location.hash = 'learn/1-neuron/1'")
    one_neuron(pupil)
    assert_accessible(page)
    page.get_by_role("link", name="All lessons").click()
    expect(page.locator(".marks .done")).to_have_count(6)
    page.close()
    page = visit("learn")
    expect(page.locator(".marks .done")).to_have_count(6)
    asking_from(page)("start/arrive")
    assert len(json.loads(asking_from(page)("project/recall")["learn-done"])) == 6


def test_a_worksheet_has_the_models_numbers_and_only_the_teacher_has_the_answers(visit):
    page = visit("learn/3-learning/worksheet")
    costs = page.locator(".sheet tr").nth(1).locator("td")
    # By hand: at a weight of 1, the misses are 2, 3 and 7, and (4 + 9 + 49) / 3 = 20.7.
    expect(costs).to_have_text(["Cost", "20.7", "", "", "", "18.0"])
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1
    page.get_by_role("link", name="Teacher").click()
    expect(costs).to_have_text(["Cost", "20.7", "6.0", "0.7", "4.7", "18.0"])
    expect(page.locator(".sheet")).to_contain_text(re.compile(r"its 9 numbers in \d+ rounds"))


@pytest.mark.installed_only
def test_a_teachers_translation_is_offered_and_stays_text(visit, tmp_path):
    write(tmp_path, "fr/course.toml", 'language = "Français"\nwords.check = "Vérifier"')
    write(tmp_path, "fr/8-à moi.toml", OWN_LESSON)
    with serving(tmp_path / "lab", lessons=tmp_path) as address:
        page = visit("learn", at=address)
        page.get_by_label("Language").select_option("Français")
        page.get_by_role("link", name="<i>Mine</i>").click()
        Pupil(page).switch("A")
        page.get_by_role("button", name="Vérifier").click()
        expect(page.locator(".feedback")).to_have_text("Yes. <script>2</script>")
        page.close()
