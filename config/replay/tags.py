"""`static` and `url` for the server's templates, as relative paths within the site."""

from django.template import Context, Library

register = Library()


@register.simple_tag(takes_context=True)
def static(context: Context, path: str) -> str:
    return f"{context['root']}static/{path}"


@register.simple_tag(takes_context=True)
def url(context: Context, _route: str, player: str) -> str:
    """The URL of a player's page, the only kind that the shared templates link to."""
    return f"{context['root']}players/{context['player_numbers'][player]}.html"
