"""The pupil's way through the two lessons on words."""

import re

from playwright.sync_api import expect


def write(pupil, times=1):
    for _ in range(times):
        pupil.press("Take back")
        pupil.press("Write")
        expect(pupil.page.get_by_role("button", name="Write", exact=True)).to_be_visible()


def tries(pupil, box, *wrong):
    """Each is what to type, and the hint that it must get."""
    for text, hint in wrong:
        pupil.page.get_by_label(box, exact=True).fill(str(text))
        pupil.fails(hint) if hint else pupil.passes()


def letters(pupil):
    page = pupil.page
    wrong = ("", "Type one"), ("qu", "just one"), ("_", "too few"), ("v", "best guess")
    tries(pupil, "Context", *wrong, ("Q", None))
    expect(page.locator(".by-hand [role=status]")).to_contain_text("times")
    total, count = (
        int(re.sub(r"\D", "", page.locator(place).first.inner_text()))
        for place in (".by-hand [role=status]", ".chance")
    )
    chance = round(100 * count / total)
    wrong = (count / total, "Multiply"), (chance - 1, "more than"), (chance + 1, "less than")
    tries(pupil, "Chance of e, in %", *wrong, (f"{chance}%", None))
    wrong = ("qu", "three letters"), ("caucu", "only"), ("the", "best guess")
    tries(pupil, "Context", *wrong, ("rabb", None))
    wrong = ("white cat", "three"), ("the white van", "at all"), ("the white rabbit", "does have")
    tries(pupil, "Context", *wrong, ("The white cat", None))
    pupil.choose("are common")
    pupil.fails("Press Train")
    pupil.train()
    for choice, hint in [("Long words", "middle rows"), ("the story", "last row")]:
        pupil.choose(choice)
        pupil.fails(hint)
    pupil.choose("are common")
    pupil.passes()
    wrong = ("a Hatte", "ten or"), ("said the Hatte", "exactly"), ("My dog met the ", "best guess")
    tries(pupil, "Your text", *wrong, ("My dog met the Hatte", None))


def attention(pupil):
    page = pupil.page

    def choose(*answers):
        for choice, hint in answers:
            pupil.choose(choice)
            pupil.fails(hint) if hint else pupil.passes()

    write(pupil)
    choose(("by chance", "twice"))
    write(pupil)
    choose(("learned", "no weights"), ("bored", "no memory"), ("by chance", None))
    for temperature, hint in [(1.1, "other way"), (0.1, "lower"), (0, "Now press")]:
        pupil.slide(temperature)
        pupil.fails(hint)
    write(pupil, 2)
    pupil.passes()

    expect(page.locator(".head .hint").last).to_contain_text("%")
    shares = [
        re.findall(r"\d+", text)[-1] for text in page.locator(".head .hint").all_inner_texts()
    ]
    most = max(map(int, shares))
    tries(pupil, "Largest share, in %", (most - 1, "more"), (most + 1, "No head"), (most, None))
    pupil.fails("Switch a head off")
    switches, losses = page.get_by_role("switch").all(), []
    for switch in switches:
        switch.uncheck()
        losses.append(float(page.locator(".attention [role=status] b").inner_text().split()[-1]))
        switch.check()
        expect(page.locator(".attention [role=status]")).to_be_empty()
    worst = switches[losses.index(max(losses))]
    second = switches[losses.index(sorted(set(losses))[-2])]
    second.uncheck()
    pupil.fails("higher still")
    worst.uncheck()
    pupil.fails("2 heads")
    second.check()
    pupil.passes()

    choose(("always a next", "Press Write"))
    write(pupil)
    choose(("lying", "Where would"), ("too high", "at 0"), ("always a next", None))
    page.get_by_label("Your text").fill("emma\nolivia\nava\nqqzx\n")  # these are not its own
    choose(("for anyone", "no marked name"))
    pupil.passes(lambda: pupil.slide(0.8) or write(pupil))
    choose(("at a time", "Press Write"))
    write(pupil)
    choose(("helpfully", "Did it"), ("in a list", "only weights"), ("at a time", None))
