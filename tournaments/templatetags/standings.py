from django import template

register = template.Library()


@register.filter
def percent(share: float | None, places: int = 1) -> str:
    return "" if share is None else f"{share:.{places}%}"


@register.filter
def shade(score: float) -> str:
    """The heat map's class for a score: `even`, or up to four steps `ahead` or `behind`."""
    steps = round(abs(score - 0.5) * 8)
    return f"{'ahead' if score > 0.5 else 'behind'} step-{steps}" if steps else "even"
