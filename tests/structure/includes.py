"""Which of the framework's files includes which."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
FRAMEWORK = CHECKOUT / "framework"

# Each file, named as an #include would name it, with what it includes, in order.
Includes = dict[str, list[str]]


def read_includes() -> Includes:
    files = (file for pattern in ("*.hpp", "*.cpp", "*.cpp.in") for file in sorted(FRAMEWORK.rglob(pattern)))
    return {str(file.relative_to(FRAMEWORK)): re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', file.read_text(), re.M)
            for file in files}


def seen_by_users(includes: Includes) -> set[str]:
    """The umbrella headers and the test kit's, with all of Sluice's headers that these lead to."""
    waiting = [name for name in includes if re.fullmatch(r"sluice/(test/)?\w+\.hpp", name)]
    seen = set()
    while waiting:
        name = waiting.pop()
        if name in includes and name not in seen:
            seen.add(name)
            waiting += includes[name]
    return seen
