"""Chinese: 他, 她 and 它 are replaced by a proper name."""

from collections.abc import Sequence

from corefer.languages.unspaced import UnspacedInflection


class Inflector(UnspacedInflection):
    def conjoin(self, names: Sequence[str]) -> str:
        return f"{'、'.join(names[:-1])}和{names[-1]}"
