"""A user at a laptop: the system's Chromium at 1280x720, with real clicks and key presses."""

import shutil

import pytest

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


class User:
    def __init__(self, page):
        self.page = page

    def row(self, column, text):
        return self.page.locator(f"#{column} .row", has_text=text).first

    def click(self, column, text):
        """Scrolls down until the row is drawn."""
        scroller = self.page.locator(f"#{column} .scroller")
        for top in range(0, 20_000, 500):
            if self.row(column, text).count():
                break
            scroller.evaluate("(it, top) => { it.scrollTop = top; it.onscroll(); }", top)
        self.row(column, text).click(position={"x": 30, "y": 8})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_text_contents()]

    def sees(self, selector):
        """The texts of those that start where nothing covers or clips them."""
        return self.page.locator(selector).evaluate_all(
            """(all) => all.filter((each) => {
                const { left, top, height } = each.getBoundingClientRect();
                return each.contains(document.elementFromPoint(left + 4, top + height / 2));
            }).map((each) => each.textContent.trim().replace(/\\s+/g, " "))"""
        )

    def lit(self, column):
        return " ; ".join(self.sees(f"#{column} .lit"))

    def picked(self, id):
        return self.texts(f"#{id} option:checked")[0]

    @property
    def status(self):
        return self.texts("#status")[0]


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def explore(browser, project):
    """Opens the project's page. An error in its scripts fails the test."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(120_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))

    def open_page(*options, address=""):
        page.goto((project.folder / project.output("explore", *options).strip()).as_uri() + address)
        return User(page)

    yield open_page
    page.close()
    assert errors == []
