"""Reading a page as a browser would, far enough to check it."""

import re
from html.parser import HTMLParser

MARKUP = "\"'><blink>x</blink>"


class Page(HTMLParser):
    def __init__(self, response, status=200):
        assert response.status_code == status, response
        super().__init__()
        self.html = response.content.decode()
        self.elements, self.forms, self._words = [], [], []
        self.feed(self.html)

    @property
    def text(self):
        return " ".join(self._words)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.elements.append((tag, attributes))
        if tag == "form":
            actions, method = [attributes.get("action", "")], attributes.get("method")
            self.forms.append({"actions": actions, "method": method, "fields": {}})
        elif "formaction" in attributes:
            self.forms[-1]["actions"].append(attributes["formaction"])
        elif tag == "input" and "name" in attributes and self.forms:
            self.forms[-1]["fields"][attributes["name"]] = attributes.get("value", "")

    def handle_data(self, data):
        self._words += data.split()

    def values_of(self, attribute):
        return [found[attribute] for _tag, found in self.elements if attribute in found]


def read(client, path):
    return Page(client.get(path, follow=True))


def send(client, path, **fields):
    return Page(client.post(path, fields, follow=True))


def opened(client, path):
    """Sends forms from one showing of a page."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', read(client, path).html)[1]
    return lambda to=path, by=client, **fields: by.post(to, fields | {"csrfmiddlewaretoken": token})
