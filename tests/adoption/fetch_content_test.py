"""FetchContent from a git URL. It is one test, because it builds Sluice again."""

import re
import shutil
import unittest

from outside import CHECKOUT, OutsideTest, Project, code_block, run, without

FETCH = "FetchContent_MakeAvailable(sluice)\n"
RECORD_VARIABLES = """
function(record_variables file)
  get_cmake_property(names VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(ARG[CNV][0-9]*|file|CMAKE_CURRENT_FUNCTION.*)$")
  foreach(name IN LISTS names)
    set(kind normal)
    if(DEFINED CACHE{${name}})
      set(kind cache)
    endif()
    string(REPLACE "\\n" " " value "${${name}}")
    file(APPEND "${CMAKE_BINARY_DIR}/${file}" "${kind} ${name}=${value}\\n")
  endforeach()
endfunction()
"""


class FetchContentTest(OutsideTest):
    def test_the_example_builds_only_its_layers_and_keeps_its_own_settings(self) -> None:
        lists = code_block("docs/getting-started.md", FETCH)
        lists = re.sub(r"GIT_REPOSITORY \S+", f"GIT_REPOSITORY {self.repository()}", lists)
        project = self.example(
            lists.replace(FETCH, f"{RECORD_VARIABLES}record_variables(before)\n{FETCH}record_variables(after)\n"))
        project.configure(*without("doctest", "hiredis", "PostgreSQL", "SQLite3", "uriparser"))
        self.assert_no_variable_leaked(project)
        self.assert_no_flag_leaked(project)

        project.build()
        self.assert_streams_students(project.output / "service")
        built = {library.stem.removeprefix("libsluice_") for library in project.output.rglob("*.a")}
        self.assertEqual(built - {"llhttp"}, {"reactive", "json", "io", "http", "web"})
        added = {folder.name for folder in (project.output / "_deps/sluice-build").iterdir()}
        self.assertEqual(added & {"apps", "framework", "tests"}, {"framework"})
        run("cmake", "--install", project.output, "--prefix", self.scratch / "prefix")
        self.assertFalse((self.scratch / "prefix").exists())

    def repository(self) -> str:
        """The URL of a new repository that holds the checkout as it is now."""
        copy = self.scratch / "sluice"
        for folder in "apps", "cmake", "framework", "tests":
            shutil.copytree(CHECKOUT / folder, copy / folder, ignore=shutil.ignore_patterns(".*", "node_modules"))
        shutil.copy(CHECKOUT / "CMakeLists.txt", copy)
        run("git", "init", "--initial-branch=main", copy)
        run("git", "-C", copy, "add", ".")
        run("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com",
            "-c", "commit.gpgsign=false", "commit", "--no-verify", "--message=Sluice")
        return copy.as_uri()

    def assert_no_variable_leaked(self, project: Project) -> None:
        before, after = (set((project.output / name).read_text().splitlines()) for name in ("before", "after"))
        self.assertIn("cache CMAKE_BUILD_TYPE=", before)
        # CMake counts the folders that it has added.
        self.assertEqual({line for line in before - after if "CMAKE_NUMBER_OF_MAKEFILES" not in line}, set())
        # FetchContent itself sets sluice_ and __cmake_ variables. The cache gains Sluice's options, what was found, and
        # the C compiler.
        leak = (r"normal (?!sluice_|__cmake_)"
                r"|cache (BUILD_|CPACK_|CMAKE_(CXX_|INSTALL_\w+DIR|MODULE_PATH|UNITY|\w+_DIRECTORY))")
        self.assertEqual({line for line in after - before if re.match(leak, line)}, set())

    def assert_no_flag_leaked(self, project: Project) -> None:
        source = str(project.folder / "main.cpp")
        (command,) = (command for command in project.commands() if source in command and "-c" in command)
        # CMake itself adds the flags for modules to any target in C++20 or later.
        flags = {word for word in command if word.startswith("-") and not word.startswith(("-fmodule", "-fdeps-"))}
        self.assertEqual(flags - {"-std=gnu++23", "-MD", "-MT", "-MF", "-x", "-o", "-c"}, {"-isystem"})


if __name__ == "__main__":
    unittest.main()
