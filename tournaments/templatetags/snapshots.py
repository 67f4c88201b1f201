from dataclasses import dataclass

from django.template import Context, Library, Node, NodeList
from django.template.base import FilterExpression, Parser, Token

register = Library()


@dataclass(eq=False)
class OncePerSnapshot(Node):
    nodelist: NodeList
    vary_on: list[FilterExpression]

    def render(self, context: Context) -> str:
        key = (self, *(each.resolve(context) for each in self.vary_on))
        return str(context["snapshot"].once(key, lambda: self.nodelist.render(context)))


@register.tag
def once(parser: Parser, token: Token) -> Node:
    """Like `{% cache %}`, but the fragment is kept in the context's `snapshot`, and ends with it.

    Its arguments must name everything else that the fragment depends on, such as the `user`.
    """
    nodelist = parser.parse(["endonce"])
    parser.delete_first_token()
    return OncePerSnapshot(nodelist, list(map(parser.compile_filter, token.split_contents()[1:])))
