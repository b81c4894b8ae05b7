"""The name that the program gives itself to sites and in files."""

from functools import cache

PRODUCT = "formdiver"  # the name that a robots.txt can address
STORE_APPLICATION_ID = 0x46444956  # "FDIV"


@cache
def software() -> str:
    from importlib.metadata import version

    return f"{PRODUCT}/{version(PRODUCT)}"
