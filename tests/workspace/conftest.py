import pytest

from hookwright.settings import Settings
from hookwright.workspace.database import open_database
from hookwright.workspace.people import Actor, Person
from tests.databases import postgres, storage  # noqa: F401


@pytest.fixture
def database(storage):  # noqa: F811
    opened = open_database(Settings(**storage))
    yield opened
    opened.close()


@pytest.fixture
def db(database):
    with database.session() as session:
        yield session


@pytest.fixture
def person(db):
    def add(name):
        row = Person(issuer="", subject=name, name=name, email="", aliases=[], claimed_role="none")
        db.add(row)
        db.commit()
        return Actor(row.id, name)

    return add


@pytest.fixture
def author(person):
    return person("author")


@pytest.fixture
def colleague(person):
    return person("colleague")
