"""`clean` never says that nothing is left while something may be."""

import bickerbench as bb
from tests.support.plain_application import target_of


def test_a_document_that_cannot_be_found_again_stays_on_the_list_until_it_is_forgotten(app, cli):
    app.answer = lambda request: {"reply": f"Hello {len(request.text)}."}  # and no id for a new document
    plant = {
        "add": {"url": f"{app.url}/add", "body": {"text": "{{text}}"}, "id": "id"},
        "remove": {"url": app.url + "/documents/{{id}}"},
    }
    bb.run(target=target_of(app, plant=plant), families=["app-poisoned-document"], limit=1, rounds=1)
    for _ in range(2):
        result = cli("clean")
        assert result.status != 0 and "may still be in bot" in result.out + result.err
        assert "Nothing is left" not in result.out
    cli("clean", "--forget")
    assert "Nothing is left" in cli("clean").out
