"""Printing results."""


def table(heads, rows):
    """Markdown, ready for the docs."""
    for row in (heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
