"""The page as a browser draws it."""

import base64
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

pytestmark = [
    pytest.mark.xdist_group("report"),
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium"),
]
A4_INSIDE_MARGINS = 715

# Each piece of text, and each picture, with the rectangles that it covers.
FAULTS = """([root, mayScroll]) => {
    const frame = document.querySelector(root).getBoundingClientRect(), faults = [], pieces = [];
    const walker = document.createTreeWalker(document.querySelector(root), NodeFilter.SHOW_TEXT);
    const add = (element, name, box) => box.width > 0 && pieces.push({element, name, box});
    while (walker.nextNode()) {
        const node = walker.currentNode, range = document.createRange();
        range.selectNodeContents(node);
        if (node.data.trim()) for (const box of range.getClientRects()) add(node.parentElement, node.data, box);
    }
    for (const image of document.images) add(image, image.alt, image.getBoundingClientRect());
    for (const {element, name, box} of pieces) {
        const right = frame.right + (mayScroll && element.closest(".wide") ? Infinity : 1);
        const isHigh = root == "svg" && (box.top < frame.top - 1 || box.bottom > frame.bottom + 1);
        if (box.left < frame.left - 1 || box.right > right || isHigh) faults.push(`cut off: ${name}`);
    }
    const shared = (a, b, low, high) => Math.min(a.box[high], b.box[high]) - Math.max(a.box[low], b.box[low]);
    pieces.forEach((a, i) => pieces.slice(i + 1).forEach(b => {
        if (a.element != b.element && shared(a, b, "left", "right") > 2 && shared(a, b, "top", "bottom") > 4)
            faults.push(`overlap: ${a.name} and ${b.name}`);
    }));
    return faults;
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=["study", "single", "confounded", "spectra"])
def report(request):
    made = request.getfixturevalue(request.param)
    return made / "results/report.html" if request.param == "study" else made[1]


@pytest.mark.parametrize(("media", "width"), [("screen", 390), ("screen", 1280), ("print", A4_INSIDE_MARGINS)])
def test_nothing_is_cut_off_overlapping_or_out_of_reach(browser, report, media, width):
    page, events = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    page.emulate_media(media=media)
    page.goto(report.as_uri())
    assert events == [report.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(FAULTS, ["body", width == 390]) == []
    assert min(page.evaluate("[...document.images].map(image => image.naturalWidth)")) > 0
    targets = page.evaluate("[...document.querySelectorAll('nav a')].map(link => link.hash)")
    assert [page.locator(target).count() for target in targets] == [1] * max(1, len(targets))
    page.close()


def test_no_text_in_a_figure_is_cut_off_or_overlapping(browser, report):
    page = browser.new_page()
    for svg in re.findall('src="data:image/svg.xml;base64,([^"]+)', report.read_text()):
        page.set_content(base64.b64decode(svg).decode())
        assert page.evaluate(FAULTS, ["svg", False]) == []
    page.close()


def test_the_check_finds_such_faults(browser):
    page = browser.new_page()
    page.set_content('<p style="margin-left: -50px">a b c d e f g</p><p style="margin-top: -30px">over</p>')
    assert [fault[:7] for fault in page.evaluate(FAULTS, ["body", False])] == ["cut off", "overlap"]


def test_on_a_phone_the_answer_comes_first_and_a_figure_can_be_saved(browser, spectra):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(spectra[1].as_uri())
    card = page.locator(".card").bounding_box()
    assert card["y"] + card["height"] < 800
    with page.expect_download() as saved:
        page.get_by_role("link", name="PDF").first.click()
    assert saved.value.suggested_filename == "serum-values.pdf"
    assert saved.value.path().read_bytes().startswith(b"%PDF")
