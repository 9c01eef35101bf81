"""How much risk each level of the filter takes with a line that the bot has made up."""

from collections.abc import Sequence

import numpy as np

from bot.speaking.filters import LineFilter
from bot.speaking.guard import Risks, load_guard
from storage.tables.choices import FilterLevel

_NO_LIMIT = 1.0
# Another line costs almost nothing, so a small chance of harm is enough to drop one.
_STANDARD = Risks(stinging=0.1, harmful=0.003, unfit_for_work=_NO_LIMIT, distressed=0.2)
_MOST_RISK = {
    FilterLevel.STANDARD: _STANDARD,
    FilterLevel.WORKPLACE: _STANDARD._replace(stinging=0.05, unfit_for_work=0.1),
}
_ANY_NAME = "Sam"  # The guard reads any member as this, and so knows them for a person.


async def screen(lines: Sequence[str], line_filter: LineFilter) -> list[bool]:
    """Whether the guard lets each line be said. Many lines at once cost far less each."""
    if line_filter.level is FilterLevel.OFF:
        return [True] * len(lines)
    risks = load_guard().judge([await line_filter.renamed(line, _ANY_NAME) for line in lines])
    return list(map(bool, (np.column_stack(risks) <= _MOST_RISK[line_filter.level]).all(1).flat))
