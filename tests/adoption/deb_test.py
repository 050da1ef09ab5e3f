"""The .deb that CPack builds. It is unpacked, since installing it would change the machine."""

import re
import shutil
import unittest
from pathlib import Path

from outside import BUILD, OutsideTest, run


def owner(file: str) -> str:
    """The installed package that has this file, which dpkg may know by its name from before /usr was merged."""
    try:
        return run("dpkg-query", "--search", file).split(":")[0]
    except AssertionError:
        return run("dpkg-query", "--search", file.removeprefix("/usr")).split(":")[0]


def brought_in_by(depends: str) -> set[str]:
    """The installed packages that a Depends field leads to."""
    listing = run("dpkg-query", "--show", "--showformat=${Package}\t${Depends}\n")
    depends_of = dict(line.split("\t") for line in listing.splitlines())
    found: set[str] = set()
    fields = [depends]
    while fields:
        names = set(re.findall(r"(?:^|[,|] )([\w.+-]+)", fields.pop())) - found
        found |= names
        fields += [depends_of.get(name, "") for name in names]
    return found


@unittest.skipUnless(shutil.which("apt-get"), "this is not Debian")
class DebTest(OutsideTest):
    def test_the_package_builds_the_example_and_depends_on_every_library_that_it_links(self) -> None:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.scratch)
        (deb,) = self.scratch.glob("libsluice-dev_*.deb")
        run("apt-get", "install", "--simulate", deb)
        run("dpkg-deb", "--extract", deb, self.scratch / "root")
        found = f"-DCMAKE_PREFIX_PATH={self.scratch}/root/usr"

        example = self.example()
        example.configure(found)
        example.build()
        self.assert_streams_students(example.output / "service")

        layers = self.every_layer()
        layers.configure(found)
        libraries = {word for command in layers.commands() for word in command
                     if word.startswith("/usr/lib/") and Path(word).is_file()}
        owners = {owner(library) for library in libraries}
        self.assertIn("libuv1-dev", owners)
        self.assertEqual(owners - brought_in_by(run("dpkg-deb", "--field", deb, "Depends")), set())


if __name__ == "__main__":
    unittest.main()
