"""A project's webhook is its owner's alone."""

from webextract.projects.access import share
from webextract.projects.models import Webhook

HOST = "127.0.0.1:9"


def test_no_one_else_sees_or_changes_it(ada, ben, create):
    project = create(ada)
    api, page = f"/api/projects/{project.pk}/webhook", f"/projects/{project.pk}/refresh/"
    ada.put(api, {"url": f"http://{HOST}/secret"}, "application/json")
    for may_edit in (False, True):
        share(project, "Ben", may_edit=may_edit)
        answers = [
            ben.get(api),
            ben.put(api, {"url": f"http://{HOST}/other"}, "application/json"),
            ben.delete(api),
            ben.post(f"{api}/test"),
            ben.post(f"/projects/{project.pk}/feed/", {"act": "remove-webhook"}),
        ]
        assert {answer.status_code for answer in answers} == {403}
        assert (HOST in ben.get(page).text, HOST in ada.get(page).text) == (False, True)
    assert Webhook.objects.get().url.endswith("/secret")
