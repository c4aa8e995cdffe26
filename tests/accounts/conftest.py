import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.api.conftest import NEW_PROJECT
from tests.app.conftest import work  # noqa: F401
from webextract.projects.models import Project

PASSWORD = "quince ladder 41"


@pytest.fixture(autouse=True)
def accounts(settings, transactional_db):
    settings.HAS_ACCOUNTS = True
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def signed_in():
    def signed_in(name, **flags):
        client = Client()
        client.user = User.objects.create_user(name, password=PASSWORD, **flags)
        client.force_login(client.user)
        return client

    return signed_in


@pytest.fixture
def ada(signed_in):
    return signed_in("ada")


@pytest.fixture
def ben(signed_in):
    return signed_in("ben")


@pytest.fixture
def create():
    def create(client, status=201, **changes):
        response = client.post("/api/projects", NEW_PROJECT | changes, "application/json")
        assert response.status_code == status, response.text
        return Project.objects.get(pk=response.json()["id"]) if status == 201 else response.json()["detail"]

    return create
