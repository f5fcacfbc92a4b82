from corefer.text.heads import head_in_tree as anchor_in_tree  # noqa: F401
from corefer.text.heads import head_of as anchor  # noqa: F401
from corefer.text.heads import root_of as syntactic_head  # noqa: F401
