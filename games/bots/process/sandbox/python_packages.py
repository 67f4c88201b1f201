"""The Python packages that a bot can import in the sandbox."""

from pathlib import Path


def offered_packages(folder: Path | None) -> list[str]:
    """The name and version of numpy, and of each package in the operator's folder."""
    from importlib import metadata  # noqa: PLC0415 (it would slow down `import kortbord`)

    added = metadata.distributions(path=[str(folder)] if folder else [])
    versions = {"numpy": metadata.version("numpy")} | {each.name: each.version for each in added}
    return [f"{name} {versions[name]}" for name in sorted(versions, key=str.lower)]
