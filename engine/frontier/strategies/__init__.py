"""The link strategies. Each is a module with a class of its name, loaded only when it is chosen."""

NAMES = (
    "breadth",
    "depth",
    "best-first",
    "fish",
    "shark",
    "pagerank",
    "hits",
    "opic",
    "backlinks",
    "large-sites",
    "reinforcement",
    "context-graph",
    "online",
    "tunnel",
    "learnable",
)
TRAINED = ("reinforcement", "context-graph", "learnable")
DEFAULT = "online"
