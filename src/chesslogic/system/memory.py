"""How much memory a job may take."""

import os
import re
from contextlib import suppress
from pathlib import Path

_GUESS = 4 << 30
"""For a system that doesn't say."""


def available_bytes() -> int:
    """What is free or can be freed, within any limit on this process or its container."""
    found = [_GUESS]
    with suppress(AttributeError, ValueError, OSError):
        found = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") * 3 // 4]
    with suppress(OSError):
        found = [
            1024 * int(n) for n in re.findall(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())
        ] or found
    with suppress(OSError, ValueError):
        found.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    with suppress(ImportError):
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        # That limit counts memory that is only reserved, of which there is much.
        found += [] if limit == resource.RLIM_INFINITY else [limit // 8]
    return min(found)


def in_words(size: float) -> str:
    """As in `1.2 GB`."""
    units = ["kB", "MB", "GB", "TB"]
    while (size := size / 1000) >= 999.5 and units[1:]:
        del units[0]
    return f"{size:.1f} {units[0]}" if size < 10 else f"{size:,.0f} {units[0]}"
