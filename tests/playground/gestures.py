"""What a user does on the page, and with its file."""

from click.testing import CliRunner

from passmuster.cli.main import main


def row(page, name):
    return page.get_by_role("listitem", name=name, exact=True)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def add(page, type):
    page.get_by_label("Type to add").select_option(type)
    press(page, "Add assertion")
    return page.locator("#rows > li").last


def paste(page, text):
    page.get_by_role("textbox", name="Response").fill(text)


def attach(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Attach a file")
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def with_assertions(policy, assertions):
    head = policy.read_text().partition("  assertions:")[0]
    policy.write_text(text := f"{head}  assertions:{assertions}")
    return text


def save_test(page, name, button="Save test"):
    press(page, "Save as test")
    page.get_by_label("What it shows").fill(name)
    press(page, button)


def passes_its_tests(*arguments):
    result = CliRunner().invoke(main, ["test", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return result.output.splitlines()[-1]
